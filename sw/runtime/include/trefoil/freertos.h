// The values that FreeRTOS's RISC-V port needs on Trefoil. Include this at the end of your
// FreeRTOSConfig.h. docs/rtos.md has an example.
#pragma once
#include <arch/address_map.h>

#define configMTIME_BASE_ADDRESS MAP_MTIME
#define configMTIMECMP_BASE_ADDRESS MAP_MTIMECMP

// mtime counts the core's cycles.
#ifndef configCPU_CLOCK_HZ
#error "define configCPU_CLOCK_HZ, the core's clock, before <trefoil/freertos.h>"
#endif

// Handlers get a stack of their own, since tasks may have been given main()'s variables.
#ifndef configISR_STACK_SIZE_WORDS
#define configISR_STACK_SIZE_WORDS 512
#endif

// 0 leaves freertos_risc_v_application_exception_handler() to the program.
#ifndef configTREFOIL_REPORT_FAULTS
#define configTREFOIL_REPORT_FAULTS 1
#endif

// The kernel includes freertos_tasks_c_additions.h, which needs the rest.
#define configINCLUDE_FREERTOS_TASK_C_ADDITIONS_H 1
#define FREERTOS_TASKS_C_ADDITIONS_INIT() trefoil_freertos_start()
#define configUSE_PICOLIBC_TLS 1
#define configUSE_MUTEXES 1
#define configUSE_RECURSIVE_MUTEXES 1
#define configSUPPORT_STATIC_ALLOCATION 1
#define INCLUDE_xTaskGetSchedulerState 1
#ifndef configKERNEL_PROVIDED_STATIC_MEMORY
#define configKERNEL_PROVIDED_STATIC_MEMORY 1
#endif

#define traceTASK_SWITCHED_OUT() trefoil_freertos_note_claim()
#define traceTASK_DELETE(task) trefoil_freertos_end_loop_of(task)

#ifndef __ASSEMBLER__
void trefoil_freertos_note_claim(void);
void trefoil_freertos_end_loop_of(const void *task);
#endif
