# Writes OUTPUT, a C file that defines wr_embedded_headers from FILES, known as NAMES.
set(arrays "")
set(texts "")
set(count 0)
foreach(path ${FILES})
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const char text${count}[] = {${bytes}0};\n")
    string(APPEND texts "text${count}, ")
    math(EXPR count "${count} + 1")
endforeach()
list(JOIN NAMES "\", \"" names)
file(WRITE ${OUTPUT} "#include \"fused/runtime.h\"
${arrays}
wr_embedded wr_embedded_headers(void)
{
    static const char *const names[] = {\"${names}\"};
    static const char *const texts[] = {${texts}};
    return (wr_embedded){${count}, names, texts};
}
")
