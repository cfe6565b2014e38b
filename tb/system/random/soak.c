#include "soak.h"
#include "arch/isa.h"
#include "host/host_map.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

static void fill_randomly(Soak *soak, uint32_t address, uint32_t bytes) {
  for (uint32_t offset = 0; offset < bytes; offset += 4) {
    uint32_t value = dice_word(&soak->dice);
    soak_write(soak, address + offset, &value, sizeof value);
  }
}

Soak *soak_open(void) {
  Soak *soak = calloc(1, sizeof *soak);
  cr_assert(soak);
  soak->dice.state = soak->seed = test_setting("SEED", 1);
  workshop_open(&soak->workshop, &soak->dice);
  const char *driver =
      compile(WORDS("-nostartfiles", "-Isw", "tb/system/random/programs/driver.S"));
  cr_assert_null(program_open(&soak->program, driver));
  soak->between_jobs = program_symbol_named(&soak->program, "between_jobs")->address;
  soak->generating = program_symbol_named(&soak->program, "generating")->address;
  soak->run = run_create(&soak->program, &soak->workshop.machine, WORDS("driver"));
  rtl_run_open(&soak->on_rtl, soak->run, 1 + soak->seed);
  fill_randomly(soak, CORE_DATA, IMAGES - CORE_DATA);
  if (soak->workshop.machine.outside_bytes > 0)
    fill_randomly(soak, MAP_OUTSIDE_BASE, OUTSIDE_BYTES);
  return soak;
}

void soak_close(Soak *soak) {
  rtl_run_close(&soak->on_rtl);
  run_destroy(soak->run);
  program_close(&soak->program);
  workshop_close(&soak->workshop);
  free(soak);
}

void soak_write(Soak *soak, uint32_t address, const void *bytes, size_t count) {
  const TargetMemory *memory = &soak->run->host.memory;
  if (!memory->write(memory->context, address, bytes, count))
    cr_assert_fail("cannot write to %#x", address);
}

uint32_t soak_place(Soak *soak, uint32_t image, const LoopConfig *config) {
  size_t bytes = loop_image_size(&soak->workshop.machine, config);
  if (!memory_span(&soak->run->model->memory, image, bytes)) return 0;
  uint8_t encoded[bytes];
  loop_image_encode(&soak->workshop.machine, config, encoded);
  soak_write(soak, image, encoded, bytes);
  return image + bytes;
}

static uint32_t random_options(Soak *soak) {
  Dice *dice = &soak->dice;
  bool has_dma = soak->workshop.machine.outside_bytes > 0;
  return OPTION_PRELOAD * dice_one_in(dice, 6) | OPTION_DMA * (has_dma && dice_one_in(dice, 3)) |
         OPTION_TABLE * dice_one_in(dice, 6) | OPTION_POLL * dice_one_in(dice, 8) |
         OPTION_ABORT * dice_one_in(dice, 24);
}

void soak_prepare_job(Soak *soak, const LegalLoop *loop, uint32_t image, uint32_t job[JOB_WORDS]) {
  Dice *dice = &soak->dice;
  memcpy(job, loop->registers, sizeof loop->registers);
  for (unsigned n = 0; n < MAP_BANKS; n++) job[JOB_SWITCHES + n] = loop->switches[n];
  job[JOB_IMAGE] = image;
  job[JOB_TRIPS] = loop->trips;
  job[JOB_OPTIONS] = random_options(soak);
  job[JOB_WORK] = dice_below(dice, 1U << dice_below(dice, 6));
  job[JOB_INTERRUPTS] =
      dice_word(dice) & (1 << IRQ_TIMER | 1 << IRQ_EXTERNAL | 1 << IRQ_LOOP_READY);
  job[JOB_PERIOD] = dice_word(dice);
  job[JOB_DMA_BYTES] = 4 + 4 * dice_below(dice, 64);
  job[JOB_TABLE] = legal_loop_window(dice, TABLE_ROWS);
  job[JOB_TABLE_COUNT] = dice_below(dice, 128);

  const Workshop *workshop = &soak->workshop;
  soak_write(soak, RANDOM_LOOP_DATA, workshop->data, sizeof workshop->data);
  if (loop->uses_outside) soak_write(soak, MAP_OUTSIDE_BASE, workshop->data, sizeof workshop->data);
}

static void begin_host_access(Soak *soak, AxiLiteRequest *request) {
  Dice *dice = &soak->dice;
  bool writes = dice_one_in(dice, 2);
  soak->host.is_busy = true;
  soak->host.writes = writes;
  soak->host.address = HOST_DATA + 4 * dice_below(dice, DATA_BYTES / 4);
  soak->host.data = dice_word(dice);
  uint32_t address = soak->host.address - MAP_SRAM_BASE + HOST_SRAM;
  *request = (AxiLiteRequest){.awvalid = writes,
                              .awaddr = address,
                              .wvalid = writes,
                              .wdata = soak->host.data,
                              .wstrb = 0xf,
                              .bready = 1,
                              .arvalid = !writes,
                              .araddr = address,
                              .rready = 1};
}

static void act_as_host(Soak *soak) {
  AxiLiteRequest *request = &soak->on_rtl.rtl.in->s_axi;
  const AxiLiteResponse *response = &soak->on_rtl.rtl.out->s_axi;
  if (!soak->host.is_busy) {
    if (dice_one_in(&soak->dice, 16)) begin_host_access(soak, request);
    return;
  }
  request->awvalid &= !response->awready;
  request->wvalid &= !response->wready;
  request->arvalid &= !response->arready;
  if (!(soak->host.writes ? response->bvalid : response->rvalid)) return;

  uint8_t *on_model = memory_span(&soak->run->model->memory, soak->host.address, 4);
  if (soak->host.writes) {
    memcpy(on_model, &soak->host.data, 4);
  } else if (memcmp(on_model, &response->rdata, 4) != 0) {
    run_end(soak->run, RUN_MISMATCH, "the host read %#x from %#x", response->rdata,
            soak->host.address);
  }
  soak->host.is_busy = false;
  soak->host.count++;
}

void soak_cycle(Soak *soak) {
  Run *run = soak->run;
  RtlInputs *in = soak->on_rtl.rtl.in;
  act_as_host(soak);
  in->irq ^= dice_one_in(&soak->dice, in->irq ? 8 : 200);
  run_on_rtl(&soak->on_rtl, run->counters.cycles + 1);
  if (run->state != RUN_GOING)
    cr_assert_fail("SEED=%u, cycle %llu: %s", soak->seed, (unsigned long long)run->counters.cycles,
                   run->message);
}
