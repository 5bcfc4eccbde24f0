/* Each test file is a program: CHECK what must hold, then return check_report() from main. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>

static int checks_run, checks_failed;

#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)

#define CHECK_THAT(condition, ...)                                                                                     \
    do {                                                                                                               \
        checks_run++;                                                                                                  \
        if (!(condition)) {                                                                                            \
            checks_failed++;                                                                                           \
            fprintf(stderr, "%s:%d: ", __FILE__, __LINE__);                                                            \
            fprintf(stderr, __VA_ARGS__);                                                                              \
            fputc('\n', stderr);                                                                                       \
        }                                                                                                              \
    } while (0)

static inline int check_report(void) {
    printf("%d of %d checks hold\n", checks_run - checks_failed, checks_run);
    return checks_failed || !checks_run;
}

#endif
