/* Makes edges on the simulated header, as a real-time process that the product cannot delay.
 *
 * Reads lines of "NANOSECONDS ACTION NUMBER". At that time after the start of a batch, "down" and "up" move a
 * pin, "stop" and "resume" signal a process, and "end" prints the clock as it read just before each action.
 * With an argument it only burns CPU time.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PINS = 28, MOST_STEPS = 1000, BILLION = 1000000000 };

static struct step {
    long long due, done;
    char action[8];
    int number;
} steps[MOST_STEPS];
static int pulls[PINS];

static long long now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * (long long)BILLION + t.tv_nsec;
}

static void perform(struct step *step, long long start) {
    struct timespec due = {(start + step->due) / BILLION, (start + step->due) % BILLION};
    int down = !strcmp(step->action, "down"), edge = down || !strcmp(step->action, "up");
    const char *pull = down ? "pull-down" : "pull-up";
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    step->done = now();
    if (edge && pwrite(pulls[step->number], pull, strlen(pull), 0) < 0) err(1, "pin %d", step->number);
    if (!strcmp(step->action, "stop")) kill(step->number, SIGSTOP);
    if (!strcmp(step->action, "resume")) kill(step->number, SIGCONT);
}

int main(int argc, char **argv) {
    /* The guest's clock counts instructions, and these are the quickest to emulate. */
    while (argc > 1) __asm__ volatile(".rept 200; nop; .endr");
    /* Below the kernel's interrupt threads, at 50, which on a Pi no switch could hold up either. */
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 10})) err(1, "priority");
    for (int pin = 0; pin < PINS; pin++) {
        char path[40];
        snprintf(path, sizeof path, "/header/sim_gpio%d/pull", pin);
        if ((pulls[pin] = open(path, O_WRONLY)) < 0) err(1, "%s", path);
    }
    for (int count = 0; count < MOST_STEPS;) {
        struct step *step = &steps[count++];
        if (scanf("%lld %7s %d", &step->due, step->action, &step->number) != 3) return 0;
        if (strcmp(step->action, "end")) continue;
        long long start = now();
        for (int i = 0; i < count; i++) perform(&steps[i], start);
        for (int i = 0; i < count; i++) printf("%lld%c", steps[i].done, i + 1 < count ? ' ' : '\n');
        fflush(stdout);
        count = 0;
    }
    errx(1, "too many steps");
}
