#include "runtime/system/borrowed_dma.h"
#include "arch/address_map.h"
#include "arch/isa.h"
#include "runtime/system/interrupts.h"

enum { WORD_BYTES = 4, BYTES_WITHOUT_INTERRUPTS = 1024 };

// A look at a busy channel takes about as long as the core would take to move so many bytes.
enum { BYTES_PER_POLL = 2 };

typedef struct {
  uint32_t base; // of its registers
  RowList rest;
  uint32_t row;       // the next, of the first Rows
  uint32_t next, end; // what is left of the row before that
  uint32_t shift;     // of that row
  bool is_used, has_started, has_failed;
  uint32_t status, outside, sram, row_bytes; // the program's
} Channel;

static volatile uint32_t *register_of(const Channel *channel, uint32_t offset) {
  return (volatile uint32_t *)(channel->base + offset);
}

static uint32_t word_below(uint32_t address) { return address & -(uint32_t)WORD_BYTES; }
static uint32_t word_above(uint32_t address) { return word_below(address + WORD_BYTES - 1); }

static bool has_work(const Channel *channel) { return channel->next < channel->end; }

static void find_work(Channel *channel) {
  while (!has_work(channel) && channel->rest.first != channel->rest.end) {
    const Rows *rows = channel->rest.first;
    uint32_t start = rows->address + channel->row * rows->stride;
    bool is_inward = channel->base == DMA_INWARD;
    channel->next = is_inward ? word_below(start) : word_above(start);
    channel->end = is_inward ? word_above(start + rows->bytes) : word_below(start + rows->bytes);
    channel->shift = rows->shift;
    if (++channel->row < rows->count) continue;
    channel->row = 0;
    channel->rest.first++;
  }
}

static void open_channel(Channel *channel, uint32_t base, RowList rows) {
  channel->base = base;
  channel->rest = rows;
  channel->row = channel->next = channel->end = 0;
  channel->has_failed = false;
  find_work(channel);
}

// Returns false if the program's transfer is under way.
static bool borrow(Channel *channel) {
  channel->is_used = has_work(channel);
  channel->has_started = false;
  if (!channel->is_used) return true;
  channel->status = *register_of(channel, DMA_STATUS);
  channel->outside = *register_of(channel, DMA_OUTSIDE);
  channel->sram = *register_of(channel, DMA_SRAM);
  channel->row_bytes = *register_of(channel, DMA_ROW_BYTES);
  return !(channel->status & DMA_STATUS_BUSY);
}

// Starts the next piece if the last is done. `piece_bytes` is a power of two.
static void feed(Channel *channel, uint32_t piece_bytes) {
  if (!has_work(channel)) return;
  uint32_t start = channel->next, end = (start | (piece_bytes - 1)) + 1;
  if (end > channel->end) end = channel->end;
  uint32_t sram = start + channel->shift, status = *register_of(channel, DMA_STATUS);
  if (status & DMA_STATUS_BUSY) return;
  *register_of(channel, DMA_OUTSIDE) = start;
  *register_of(channel, DMA_SRAM) = sram;
  *register_of(channel, DMA_ROW_BYTES) = end - start;
  *register_of(channel, DMA_ROWS) = 1;
  if (status && channel->has_started) channel->has_failed = true;
  channel->has_started = true;
  channel->next = end;
  find_work(channel);
}

static uint32_t final_status(const Channel *channel) {
  uint32_t status;
  while ((status = *register_of(channel, DMA_STATUS)) & DMA_STATUS_BUSY) continue;
  return status;
}

static void give_back(Channel *channel) {
  if (!channel->is_used) return;
  uint32_t status = final_status(channel);
  if (status) channel->has_failed = true;
  if (status != channel->status) { // a row of one byte fails, and one of none succeeds
    *register_of(channel, DMA_ROW_BYTES) = channel->status != 0;
    *register_of(channel, DMA_ROWS) = 1;
    final_status(channel);
  }
  *register_of(channel, DMA_OUTSIDE) = channel->outside;
  *register_of(channel, DMA_SRAM) = channel->sram;
  *register_of(channel, DMA_ROW_BYTES) = channel->row_bytes;
}

static uint32_t enabled_interrupts(void) {
  uint32_t enabled;
  __asm__ volatile("csrr %0, mie" : "=r"(enabled));
  return enabled;
}

static uint32_t pending_interrupts(void) {
  uint32_t pending;
  __asm__ volatile("csrr %0, mip" : "=r"(pending));
  return pending;
}

static uint32_t bytes_in(RowList list) {
  uint32_t bytes = 0;
  for (const Rows *rows = list.first; rows != list.end; rows++) bytes += rows->bytes * rows->count;
  return bytes;
}

static bool move_words(RowList inward, RowList outward) {
  Channel in, out;
  open_channel(&in, DMA_INWARD, inward);
  open_channel(&out, DMA_OUTWARD, outward);
  for (uint32_t polls = 0; has_work(&in) || has_work(&out);) {
    uint32_t were_on = mask_interrupts(), awaited = were_on ? enabled_interrupts() : 0;
    bool are_free = borrow(&in) && borrow(&out);
    if (are_free) {
      uint32_t piece_bytes = awaited ? BYTES_WITHOUT_INTERRUPTS : MAP_REGION_BYTES;
      do {
        feed(&in, piece_bytes);
        feed(&out, piece_bytes);
      } while ((has_work(&in) || has_work(&out)) && !(awaited && awaited & pending_interrupts()));
      give_back(&in);
      give_back(&out);
    }
    unmask_interrupts(were_on);
    if (!are_free && ++polls * BYTES_PER_POLL > bytes_in(inward) + bytes_in(outward)) return false;
  }
  return !in.has_failed && !out.has_failed;
}

// An ordered store goes past the cache, which would first fetch its whole line. If it fails, it
// traps to the end of the statement. The fence keeps an earlier store's error from doing so.
#define TRY_TO_STORE(MNEMONIC, ADDRESS, VALUE, IS_STORED)                                          \
  __asm__ volatile("fence\n"                                                                       \
                   "csrrci t0, mstatus, %[interrupts]\n"                                           \
                   "csrr t1, mcause\n"                                                             \
                   "csrr t2, mepc\n"                                                               \
                   "csrr t3, mtval\n"                                                              \
                   "la t4, 1f\n"                                                                   \
                   "csrrw t4, mtvec, t4\n"                                                         \
                   "li %[is_stored], 0\n"                                                          \
                   ".insn %[hint]\n" MNEMONIC " %[value], 0(%[address])\n"                         \
                   "li %[is_stored], 1\n"                                                          \
                   "j 2f\n"                                                                        \
                   "1: csrw mcause, t1\n"                                                          \
                   "csrw mepc, t2\n"                                                               \
                   "csrw mtval, t3\n"                                                              \
                   "2: csrw mtvec, t4\n"                                                           \
                   "csrw mstatus, t0"                                                              \
                   : [is_stored] "=&r"(IS_STORED)                                                  \
                   : [address] "r"(ADDRESS), [value] "r"(VALUE), [hint] "i"(ISA_ORDERED_HINT),     \
                     [interrupts] "i"(MSTATUS_MIE)                                                 \
                   : "t0", "t1", "t2", "t3", "t4", "memory")

static void store_or_trap(uint32_t address, uint8_t byte) {
  __asm__ volatile(".insn %2\nsb %1, 0(%0)"
                   :
                   : "r"(address), "r"(byte), "i"(ISA_ORDERED_HINT)
                   : "memory");
}

// Returns whether the bus has taken them all.
static bool store_bytes(uint32_t start, uint32_t end, uint32_t shift, bool may_trap) {
  bool is_done = true;
  for (uint32_t bytes, is_stored; start < end; start += bytes) {
    bytes = start & 1 || end - start < 2            ? 1
            : start & 2 || end - start < WORD_BYTES ? 2
                                                    : WORD_BYTES;
    if (bytes == 1)
      TRY_TO_STORE("sb", start, *(const uint8_t *)(start + shift), is_stored);
    else if (bytes == 2)
      TRY_TO_STORE("sh", start, *(const uint16_t *)(start + shift), is_stored);
    else
      TRY_TO_STORE("sw", start, *(const uint32_t *)(start + shift), is_stored);
    for (uint32_t at = start; !is_stored && may_trap && at < start + bytes; at++)
      store_or_trap(at, *(const uint8_t *)(at + shift));
    is_done &= is_stored;
  }
  return is_done;
}

static bool store_edges(const Rows *rows) {
  if (!((rows->address | rows->bytes | rows->stride) % WORD_BYTES)) return true;
  for (uint32_t row = 0, start = rows->address; row < rows->count; row++, start += rows->stride) {
    uint32_t end = start + rows->bytes, first = word_above(start) < end ? word_above(start) : end;
    if (!store_bytes(start, first, rows->shift, false) ||
        !store_bytes(word_below(end) > first ? word_below(end) : first, end, rows->shift, false))
      return false;
  }
  return true;
}

// The edges come last: their words may be among those that are fetched.
bool __rt_dma_move(RowList inward, RowList outward) {
  bool is_done = move_words(inward, outward);
  for (const Rows *rows = outward.first; is_done && rows != outward.end; rows++)
    is_done = store_edges(rows);
  return is_done;
}

static bool store_rows(RowList list, bool may_trap) {
  bool is_done = true;
  for (const Rows *rows = list.first; rows != list.end; rows++)
    for (uint32_t row = 0, start = rows->address; row < rows->count; row++, start += rows->stride)
      is_done &= store_bytes(start, start + rows->bytes, rows->shift, may_trap);
  return is_done;
}

void __rt_dma_store_by_core(RowList outward) {
  if (!store_rows(outward, false)) store_rows(outward, true);
}
