// The way of an ordinary call on x86-64: nine instructions, ten for cl_khr_icd 2.0. It is assembly because compilers
// copy a call's stack arguments before they jump, which doubles that. Other processors take the general way.
#pragma once

#if defined(__x86_64__) && defined(__LP64__)

#ifdef __CET__
#define CLDOCTOR_LANDING_PAD "endbr64\n"
#else
#define CLDOCTOR_LANDING_PAD ""
#endif

// Defines the export `name`, which leaves all else to general_NAME. No address has the upper half of the 2.0 tag.
// The function around it exists only because assembly outside a function can take no operands.
// clang-format off
#define CLDOCTOR_SHORTCUT(name, place, goes_to_driver)             \
  [[gnu::used]] static void define_##name() {                      \
    __asm__(".pushsection .text.shortcuts, \"ax\", @progbits\n"    \
            ".p2align 4\n"                                         \
            ".globl " #name "\n"                                   \
            ".type " #name ", @function\n"                         \
            #name ":\n" CLDOCTOR_LANDING_PAD                       \
            ".if %c0\n"                                            \
            "    test %%rdi, open_gate(%%rip)\n"                   \
            "    jz 2f\n"                                          \
            "    mov (%%rdi), %%rax\n"                             \
            "    cmpl %2, 4(%%rax)\n"                              \
            "    jne 1f\n"                                         \
            "    mov 8(%%rdi), %%rax\n"                            \
            "1:  mov %c1(%%rax), %%rax\n"                          \
            "    test %%rax, %%rax\n"                              \
            "    jz 2f\n"                                          \
            "    jmp *%%rax\n"                                     \
            ".endif\n"                                             \
            "2:  jmp general_" #name "\n"                          \
            ".size " #name ", . - " #name "\n"                     \
            ".popsection"                                          \
            :                                                      \
            : "i"(int{goes_to_driver}), "i"((place) * sizeof(void*)), "i"(kIcd2Tag >> 32)); \
  }
// clang-format on

#endif
