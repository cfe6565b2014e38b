// job.h: what the test asks of driver.S, and where their data lies. Plain macros, for both.
#pragma once
#include "arch/address_map.h"

// The loops have the first 8 KiB of the SRAM and of outside memory.
#define JOB (MAP_SRAM_BASE + 0x2000)
#define CORE_DATA (MAP_SRAM_BASE + 0x2200)
#define HOST_DATA (MAP_SRAM_BASE + 0x2400)
#define DATA_BYTES 0x200
#define FIXED_DATA (MAP_SRAM_BASE + 0x2600) // read by the DMA engine and the table generator
#define DMA_SRAM_TARGET (MAP_SRAM_BASE + 0x2a00)
#define TABLE_ROWS (MAP_SRAM_BASE + 0x3000)
#define IMAGES (MAP_SRAM_BASE + 0x4000)
#define OUTSIDE_FIXED_DATA (MAP_OUTSIDE_BASE + 0x2000)
#define DMA_OUTSIDE_TARGET (MAP_OUTSIDE_BASE + 0x3000)
#define OUTSIDE_BYTES 0x4000

// A job's words. The first are for registers x0 to x23, which the loop may use as it likes.
#define JOB_REGISTERS 24
#define JOB_IMAGE 24
#define JOB_TRIPS 25
#define JOB_OPTIONS 26
#define JOB_WORK 27       // rounds of loads and stores between start and wait
#define JOB_INTERRUPTS 28 // for mie
#define JOB_PERIOD 29     // of the timer
#define JOB_DMA_BYTES 30
#define JOB_TABLE 31 // a window; the generator fills it beside the kernel
#define JOB_TABLE_COUNT 32
#define JOB_SWITCHES 33 // eight
#define JOB_WORDS 41

#define OPTION_FLUSH 1
#define OPTION_PRELOAD 2
#define OPTION_DMA 4
#define OPTION_TABLE 8
#define OPTION_POLL 16 // the status, until the loop is ready or gone
#define OPTION_ABORT 32
