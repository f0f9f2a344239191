/* Lines into words, and the comparison of words. */
#include "base/real.h"
#include "case/text.h"

#include <limits.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

int wr_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

char *wr_find_unquoted(char *string, const char *marks)
{
    for (; *string && !strchr(marks, *string); string++) {
        char *partner = is_quote(*string) ? strchr(string + 1, *string) : NULL;
        if (partner)
            string = partner;
    }
    return string;
}

char *wr_trim(char *string)
{
    string += strspn(string, " \t");
    size_t length = strlen(string);
    while (length > 0 && (string[length - 1] == ' ' || string[length - 1] == '\t'))
        length--;
    string[length] = '\0';
    return string;
}

char *wr_cut_comment(char *string, const char *marks)
{
    *wr_find_unquoted(string, marks) = '\0';
    return wr_trim(string);
}

char *wr_unquote(char *word)
{
    const size_t length = strlen(word);
    if (length < 2 || !is_quote(word[0]) || word[length - 1] != word[0])
        return word;
    word[length - 1] = '\0';
    return word + 1;
}

int wr_split(char *string, char **words, int capacity)
{
    int count = 0;
    for (char *word = wr_trim(string); *word; count++) {
        char *end = wr_find_unquoted(word, " ,");
        char *next = end + strspn(end, " ");
        if (*next == ',')
            next += 1 + strspn(next + 1, " ");
        *end = '\0';
        if (count < capacity)
            words[count] = word;
        word = next;
    }
    return count;
}

bool wr_same_word(const char *a, const char *b)
{
    for (; *a && wr_lower(*a) == wr_lower(*b); a++)
        b++;
    return *a == *b;
}

int wr_misspelling(const char *word, const char *known)
{
    if (strlen(word) > LONGEST_NAME || strlen(known) > LONGEST_NAME)
        return INT_MAX;
    const int m = (int)strlen(word), n = (int)strlen(known);
    int edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}}; /* between the prefixes */
    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            const int a = wr_lower(word[i - 1]), b = wr_lower(known[j - 1]);
            int best = wr_min_int(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = wr_min_int(best, edits[i - 1][j - 1] + (a != b));
            if (i > 1 && j > 1 && a == wr_lower(known[j - 2]) && b == wr_lower(word[i - 2]))
                best = wr_min_int(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[m][n] <= 1 + n / 4 ? edits[m][n] : INT_MAX;
}
