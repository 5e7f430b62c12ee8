# What NativeAOT's runtime, which Microsoft's compiler built, expects of the C runtime and MinGW-w64 lacks.
.intel_syntax noprefix

.macro define name
.globl "\name"
"\name":
.endm

.text

# Stack cookies. A function checks its own as it returns; a mismatch ends the process at once.
define __security_check_cookie
  cmp rcx, [rip+__security_cookie]
  jne __report_rangecheckfailure
  ret
define __report_rangecheckfailure
  mov ecx, 2 # FAST_FAIL_STACK_COOKIE_CHECK_FAILURE
  int 0x29

# Microsoft's checks the cookie of a frame that an exception passes. No exception is caught beyond the runtime's frames.
define __GSHandlerCheck
  mov eax, 1 # ExceptionContinueSearch
  ret

# Six random bytes, so that the two high ones stay 0 and end any string that overruns.
.seh_proc seed_cookie
seed_cookie:
  sub rsp, 40
  .seh_stackalloc 40
  .seh_endprologue
  lea rcx, [rip+__security_cookie]
  mov edx, 6
  call SystemFunction036 # RtlGenRandom
  add rsp, 40
  ret
.seh_endproc

define __chkstk
  jmp ___chkstk_ms

# An indirect call without control-flow guard, which the SDK leaves off too.
dispatch_call:
  jmp rax

# The operators new and new[] that do not throw, then delete and delete[].
define ??2@YAPEAX_KAEBUnothrow_t@std@@@Z
define ??_U@YAPEAX_KAEBUnothrow_t@std@@@Z
  jmp malloc
define ??3@YAXPEAX_K@Z
define ??_V@YAXPEAX@Z
  jmp free

# Runs a thread's initialisers when it finds its guard unset. The first of them sets the guard.
define __dyn_tls_on_demand_init
  xor ecx, ecx
  mov edx, 2 # DLL_THREAD_ATTACH
  xor r8d, r8d
  jmp __dyn_tls_init
set_tls_guard:
  mov eax, [rip+_tls_index]
  mov rcx, gs:[0x58] # ThreadLocalStoragePointer
  mov rcx, [rcx+rax*8]
  mov eax, [rip+tls_guard_offset]
  mov byte ptr [rcx+rax], 1
  ret

# The linker sorts these sections by name into the lists of initialisers, of each thread and of the process.
.section .CRT$XDB,"dr"
  .quad set_tls_guard
.section .CRT$XCAB,"dr"
  .quad seed_cookie

.section .tls$,"dw"
define __tls_guard
  .byte 0

.section .rdata,"dr"
.p2align 3
define __guard_dispatch_icall_fptr
  .quad dispatch_call
tls_guard_offset:
  .secrel32 __tls_guard
define ?nothrow@std@@3Unothrow_t@1@B
  .byte 0

.data
.p2align 3
define __security_cookie
  .quad 0
define _fltused
  .long 0
