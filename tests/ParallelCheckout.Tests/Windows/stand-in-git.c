/* Stands in for git or sh under Wine: tells which copy it is and what it was given, echoes its input and exits with 7.
   With "detach COMMAND-LINE" it starts that with no console instead, as TortoiseGit does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static int detach(char *command)
{
    STARTUPINFOA start = {
        .cb = sizeof start,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION child;
    DWORD code = 1;
    if (CreateProcessA(NULL, command, NULL, NULL, TRUE, DETACHED_PROCESS, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &code);
    }
    return code;
}

int main(int count, char **words)
{
    if (count == 3 && strcmp(words[1], "detach") == 0)
        return detach(words[2]);

    printf("%s %s\n%s\n%s\n", words[0], words[1], getenv("MSYSTEM"), getenv("PATH"));
    for (int letter; (letter = getchar()) != EOF;)
        putchar(letter);
    fprintf(stderr, "said by %s in %s", words[0], getenv("MSYSTEM"));
    return 7;
}
