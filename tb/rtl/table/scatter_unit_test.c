#include "tb/rtl/memory/accesses.h"
#include <criterion/criterion.h>
#include <string.h>

// Turns a store to row 0 into a lane's request, unless it meets a byte that `taken` has already.
static uint8_t request_for(const Memory *model, Access store, unsigned lane, uint32_t *taken,
                           LaneRequest *request) {
  MemoryPlaces places;
  uint32_t wanted = 0;
  uint8_t banks = 0;
  memory_locate(model, for_model(store, lane), true, &places);
  const unsigned offset = places.addresses[0] % 4;
  const unsigned bytes = (1U << places.bytes) - 1;
  for (unsigned i = 0; i < places.count; i++) {
    wanted |= bytes << places.addresses[i] % MAP_ROW_BYTES;
    banks |= 1U << places.addresses[i] / 4 % MAP_BANKS;
  }
  uint32_t data = 0;
  write_bytes(&data, bytes << offset, store.data << 8 * offset);
  *request = (LaneRequest){.data = data, .bytes = bytes << offset & 0xf};
  if (wanted & *taken) return 0;
  *taken |= wanted;
  return banks;
}

Test(scatter_unit, writes_a_row_as_the_model_does, .timeout = 120) {
  Dice dice = dice_for(0);
  Memory model;
  cr_assert(memory_open(&model, &(Machine){.bank_bytes = 4096}));
  Unit unit = unit_open("u_scatter_unit", dice_seed());
  UNIT_PORT(&unit, LaneRequest, head_i);
  UNIT_PORT(&unit, uint8_t, served_i); // for each bank, a set of lanes
  UNIT_PORT(&unit, uint8_t, bytes_o);
  UNIT_PORT(&unit, uint32_t, data_o);
  uint32_t row[MAP_BANKS] = {0};

  for (unsigned round = 0; round < 3000; round++) {
    uint32_t taken = 0;
    memset(served_i, 0, MAP_BANKS);
    for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
      Access store = any_window_access(&dice, 0, 1);
      store.write = 1;
      const uint8_t banks = request_for(&model, store, lane, &taken, &head_i[lane]);
      for (unsigned bank = 0; bank < MAP_BANKS; bank++)
        served_i[bank] |= (banks >> bank & 1) << lane;
      if (banks) model_answer(&model, store, lane);
    }
    unit_settle(&unit);
    for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
      const uint32_t want = ((const uint32_t *)model.sram)[bank];
      write_bytes(&row[bank], bytes_o[bank], data_o[bank]);
      REQUIRE(row[bank] == want, "seed %u, round %u: bank %u holds %#x, want %#x", dice_seed(),
              round, bank, row[bank], want);
    }
  }
  unit_close(&unit);
  memory_close(&model);
}
