/* Makes a process see an x86 processor with AVX2 alone, when loaded into it with LD_PRELOAD.
 *
 * Linux can make the CPUID instruction fault in one process (arch_prctl(2), ARCH_SET_CPUID).
 * The handler answers in its place, with the newer instruction sets taken out.
 */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#define EXTENDED_FEATURES 7
#define AVX512_IN_EBX 0xdc230000u /* F, DQ, IFMA, PF, ER, CD, BW, VL */
#define AVX512_IN_ECX 0x00005842u /* VBMI, VBMI2, VNNI, BITALG, VPOPCNTDQ */
#define AVX512_AND_AMX_IN_EDX 0x03c0010cu

static long allow_cpuid(int allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void answer_cpuid(int number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const unsigned char *code = (const unsigned char *)registers[REG_RIP];
    if (info->si_code != SI_KERNEL || code[0] != 0x0f || code[1] != 0xa2) {
        signal(number, SIG_DFL); /* a real fault, which now recurs and ends the process */
        return;
    }
    unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], a, b, c, d;
    allow_cpuid(1);
    __cpuid_count(leaf, subleaf, a, b, c, d);
    allow_cpuid(0);
    if (leaf == EXTENDED_FEATURES && subleaf == 0) {
        b &= ~AVX512_IN_EBX;
        c &= ~AVX512_IN_ECX;
        d &= ~AVX512_AND_AMX_IN_EDX;
    } else if (leaf == EXTENDED_FEATURES) {
        a = b = c = d = 0; /* AVX-VNNI, BF16, AVX10 and all else that is newer */
    }
    registers[REG_RAX] = a;
    registers[REG_RBX] = b;
    registers[REG_RCX] = c;
    registers[REG_RDX] = d;
    registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void start(void) {
    struct sigaction action = {.sa_sigaction = answer_cpuid, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    if (allow_cpuid(0)) {
        fputs("This machine cannot hide AVX-512: /proc/cpuinfo lacks cpuid_fault.\n", stderr);
        _exit(2);
    }
}
