# Writes OUTPUT, a C file whose FUNCTION returns the texts of FILES, known as NAMES. HEADER declares
# that function, and its TYPE: a struct of the count, the names and the texts.
set(arrays "")
set(texts "")
set(count 0)
foreach(path ${FILES})
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char text${count}[] = {${bytes}0};\n")
    string(APPEND texts "(const char *)text${count}, ")
    math(EXPR count "${count} + 1")
endforeach()
list(JOIN NAMES "\", \"" names)
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
${arrays}
${TYPE} ${FUNCTION}(void)
{
    static const char *const names[] = {\"${names}\"};
    static const char *const texts[] = {${texts}};
    return (${TYPE}){${count}, names, texts};
}
")
