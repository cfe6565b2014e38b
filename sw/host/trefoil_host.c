#include "host/trefoil_host.h"
#include "arch/address_map.h"
#include "arch/feature_format.h"
#include "arch/ops.h"
#include "host/host_map.h"
#include <elf.h>
#include <string.h>

enum { WORD_BYTES = 4, ALL_BYTES = 0xf };

const char *trefoil_host_explain(TrefoilStatus status) {
  static const char *const texts[] = {
      [TREFOIL_OK] = "done",
      [TREFOIL_AGAIN] = "the block is not ready",
      [TREFOIL_NOT_FOUND] = "there is no Trefoil block at this address",
      [TREFOIL_BUS_ERROR] = "the bus answered with an error",
      [TREFOIL_RUNNING] = "the core must be stopped first",
      [TREFOIL_BAD_ADDRESS] = "the bytes do not lie within one of the block's memories",
      [TREFOIL_BAD_PROGRAM] = "the file is damaged, or is not a program for Trefoil",
      [TREFOIL_OTHER_MACHINE] = "the program was compiled for a block with other parameters",
      [TREFOIL_MISSING_FEATURE] = "the program needs a feature that the block lacks",
  };
  return texts[status];
}

static bool get(const TrefoilHost *host, uint32_t offset, uint32_t *word) {
  return host->port.read(host->port.context, offset, word);
}

static TrefoilStatus put(const TrefoilHost *host, uint32_t offset, uint32_t word, unsigned bytes) {
  return host->port.write(host->port.context, offset, word, bytes) ? TREFOIL_OK : TREFOIL_BUS_ERROR;
}

// Many hosts take an error response as an exception, so the driver asks before it acts.
static TrefoilStatus expect(const TrefoilHost *host, uint32_t offset, uint32_t bit, bool set,
                            TrefoilStatus otherwise) {
  uint32_t word;
  if (!get(host, offset, &word)) return TREFOIL_BUS_ERROR;
  return ((word & bit) != 0) == set ? TREFOIL_OK : otherwise;
}

static TrefoilStatus expect_stopped(const TrefoilHost *host, TrefoilStatus otherwise) {
  return expect(host, HOST_CONTROL + CONTROL_STOPPED, 1, true, otherwise);
}

TrefoilStatus trefoil_host_open(TrefoilHost *host, TrefoilPort port) {
  *host = (TrefoilHost){.port = port};
  uint32_t signature;
  bool found = get(host, HOST_CONTROL + CONTROL_SIGNATURE, &signature) &&
               signature == HOST_SIGNATURE &&
               get(host, HOST_CONTROL + CONTROL_MACHINE_ID, &host->machine_id) &&
               get(host, HOST_CONTROL + CONTROL_CODE_BYTES, &host->code_bytes) &&
               get(host, HOST_CONTROL + CONTROL_SRAM_BYTES, &host->sram_bytes);
  return found ? TREFOIL_OK : TREFOIL_NOT_FOUND;
}

TrefoilStatus trefoil_host_stop(const TrefoilHost *host) {
  TrefoilStatus status = put(host, HOST_CONTROL + CONTROL_RUN, 0, ALL_BYTES);
  return status != TREFOIL_OK ? status : expect_stopped(host, TREFOIL_AGAIN);
}

TrefoilStatus trefoil_host_start(const TrefoilHost *host) {
  TrefoilStatus status = expect_stopped(host, TREFOIL_RUNNING);
  return status != TREFOIL_OK ? status : put(host, HOST_CONTROL + CONTROL_RUN, 1, ALL_BYTES);
}

TrefoilStatus trefoil_host_send(const TrefoilHost *host, uint32_t word) {
  TrefoilStatus status =
      expect(host, HOST_MAILBOX + MAILBOX_STATUS, MAILBOX_STATUS_UNREAD, false, TREFOIL_AGAIN);
  return status != TREFOIL_OK ? status : put(host, HOST_MAILBOX + MAILBOX_SEND, word, ALL_BYTES);
}

TrefoilStatus trefoil_host_receive(const TrefoilHost *host, uint32_t *word) {
  TrefoilStatus status =
      expect(host, HOST_MAILBOX + MAILBOX_STATUS, MAILBOX_STATUS_HAS_MAIL, true, TREFOIL_AGAIN);
  if (status != TREFOIL_OK) return status;
  return get(host, HOST_MAILBOX + MAILBOX_RECEIVE, word) ? TREFOIL_OK : TREFOIL_BUS_ERROR;
}

// Where the host finds some of the core's bytes: in its own memory, or else on the port.
typedef struct {
  uint8_t *mapped;
  uint32_t offset;
} Place;

static bool lies_in(uint32_t base, uint32_t bytes, uint32_t address, size_t count) {
  return address - base <= bytes && count <= bytes - (address - base);
}

static TrefoilStatus locate(const TrefoilHost *host, uint32_t address, size_t count, Place *place) {
  if (lies_in(MAP_CODE_BASE, host->code_bytes, address, count)) {
    *place = (Place){.offset = HOST_CODE + address - MAP_CODE_BASE};
    return expect_stopped(host, TREFOIL_RUNNING);
  }
  if (lies_in(MAP_SRAM_BASE, host->sram_bytes, address, count)) {
    *place = (Place){.offset = HOST_SRAM + address - MAP_SRAM_BASE};
    return TREFOIL_OK;
  }
  if (host->port.outside && lies_in(MAP_OUTSIDE_BASE, host->port.outside_bytes, address, count)) {
    *place = (Place){.mapped = host->port.outside + (address - MAP_OUTSIDE_BASE)};
    return TREFOIL_OK;
  }
  return TREFOIL_BAD_ADDRESS;
}

static uint32_t bytes_in_word(uint32_t offset, size_t left) {
  uint32_t room = WORD_BYTES - offset % WORD_BYTES;
  return left < room ? (uint32_t)left : room;
}

// Writes zeros if `from` is NULL.
static TrefoilStatus fill(const TrefoilHost *host, uint32_t address, const uint8_t *from,
                          size_t count) {
  Place place;
  TrefoilStatus status = locate(host, address, count, &place);
  if (status == TREFOIL_OK && place.mapped) {
    if (from) {
      memcpy(place.mapped, from, count);
    } else {
      memset(place.mapped, 0, count);
    }
    return status;
  }
  for (uint32_t done = 0; done < count && status == TREFOIL_OK;) {
    uint32_t offset = place.offset + done, skipped = offset % WORD_BYTES;
    uint32_t part = bytes_in_word(offset, count - done), word = 0;
    if (from) memcpy((uint8_t *)&word + skipped, from + done, part);
    status = put(host, offset - skipped, word, ((1U << part) - 1) << skipped);
    done += part;
  }
  return status;
}

TrefoilStatus trefoil_host_write(const TrefoilHost *host, uint32_t address, const void *bytes,
                                 size_t count) {
  return fill(host, address, bytes, count);
}

TrefoilStatus trefoil_host_read(const TrefoilHost *host, uint32_t address, void *bytes,
                                size_t count) {
  Place place;
  TrefoilStatus status = locate(host, address, count, &place);
  if (status != TREFOIL_OK) return status;
  if (place.mapped) {
    memcpy(bytes, place.mapped, count);
    return TREFOIL_OK;
  }
  for (uint32_t done = 0; done < count;) {
    uint32_t offset = place.offset + done, skipped = offset % WORD_BYTES;
    uint32_t part = bytes_in_word(offset, count - done), word;
    if (!get(host, offset - skipped, &word)) return TREFOIL_BUS_ERROR;
    memcpy((uint8_t *)bytes + done, (const uint8_t *)&word + skipped, part);
    done += part;
  }
  return TREFOIL_OK;
}

static bool is_program(const Elf32_Ehdr *header, size_t file_bytes) {
  return memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_ident[EI_CLASS] == ELFCLASS32 &&
         header->e_machine == EM_RISCV && header->e_type == ET_EXEC &&
         header->e_entry == MAP_CODE_BASE && header->e_phentsize == sizeof(Elf32_Phdr) &&
         header->e_phoff + (uint64_t)header->e_phnum * sizeof(Elf32_Phdr) <= file_bytes &&
         header->e_shoff + (uint64_t)header->e_shnum * sizeof(Elf32_Shdr) <= file_bytes;
}

typedef struct {
  const uint8_t *bytes; // NULL if there is no such note
  size_t count;
} Note;

static uint64_t padded(uint32_t bytes) { return (bytes + UINT64_C(3)) / WORD_BYTES * WORD_BYTES; }

// Each of Trefoil's notes begins with a word.
static Note find_in_section(const uint8_t *notes, size_t bytes, uint32_t type) {
  Elf32_Nhdr note;
  for (uint64_t at = 0; at + sizeof note <= bytes;) {
    memcpy(&note, notes + at, sizeof note);
    uint64_t owner = at + sizeof note, body = owner + padded(note.n_namesz);
    at = body + padded(note.n_descsz);
    if (at <= bytes && note.n_type == type && note.n_descsz >= WORD_BYTES &&
        note.n_namesz == sizeof FEATURE_NOTE_OWNER &&
        memcmp(notes + owner, FEATURE_NOTE_OWNER, note.n_namesz) == 0) {
      return (Note){notes + body, note.n_descsz};
    }
  }
  return (Note){0};
}

static Note find_note(const Elf32_Ehdr *header, const uint8_t *file, size_t file_bytes,
                      uint32_t type) {
  Note note = {0};
  for (size_t n = 0; n < header->e_shnum && !note.bytes; n++) {
    Elf32_Shdr section;
    memcpy(&section, file + header->e_shoff + n * sizeof section, sizeof section);
    if (section.sh_type == SHT_NOTE && (uint64_t)section.sh_offset + section.sh_size <= file_bytes)
      note = find_in_section(file + section.sh_offset, section.sh_size, type);
  }
  return note;
}

// The number by which the block knows a feature; FEATURE_CODES if this driver does not know it.
static unsigned code_of(const FeatureName *name) {
  static const struct {
    const char *name;
    int code;
  } known[] = {{FEATURE_CLAIM, FEATURE_CODE_CLAIM},
               {FEATURE_ZFINX, FEATURE_CODE_ZFINX},
               {FEATURE_OUTSIDE_CODE, FEATURE_CODE_OUTSIDE_CODE},
#define KNOWN_FEATURE(name, mnemonic, opcode, sub_opcode, unit, latency, reads, feature)           \
  {feature, OPS_CODE(opcode, sub_opcode)},
               OPS(KNOWN_FEATURE)
#undef KNOWN_FEATURE
  };
  for (size_t n = 0; n < sizeof known / sizeof *known; n++) {
    if (!known[n].name) continue;
    FeatureName other = feature_name(known[n].name, FEATURE_NAME_BYTES);
    if (memcmp(name->text, other.text, sizeof other.text) == 0) return (unsigned)known[n].code;
  }
  return FEATURE_CODES;
}

// The core must be stopped, and stays so.
static bool probe_for_feature_registers(const TrefoilHost *host, bool *exist) {
  const uint32_t run = HOST_CONTROL + CONTROL_RUN;
  uint32_t word = 0;
  bool done = put(host, run, CONTROL_RUN_PROBE, ALL_BYTES) == TREFOIL_OK && get(host, run, &word) &&
              put(host, run, 0, ALL_BYTES) == TREFOIL_OK;
  *exist = word & CONTROL_RUN_PROBE;
  return done;
}

static bool read_cells(const TrefoilHost *host, unsigned code, uint64_t *cells) {
  uint32_t offset = HOST_CONTROL + CONTROL_FEATURES + code * 2 * WORD_BYTES, low = 0, high = 0;
  bool done = get(host, offset, &low) && get(host, offset + WORD_BYTES, &high);
  *cells = (uint64_t)high << 32 | low;
  return done;
}

static TrefoilStatus check_features(const TrefoilHost *host, Note needs, uint32_t built_for,
                                    TrefoilFeature *missing) {
  bool has_registers;
  if (!probe_for_feature_registers(host, &has_registers)) return TREFOIL_BUS_ERROR;
  Feature need;
  bool rests_on_identity = false;
  for (size_t at = WORD_BYTES; at + sizeof need <= needs.count; at += sizeof need) {
    memcpy(&need, needs.bytes + at, sizeof need);
    if (!need.cells) continue;
    FeatureName name = feature_name(need.name, sizeof need.name);
    unsigned code = code_of(&name);
    if (!has_registers && code < OPS_FIRST_GROUP) {
      rests_on_identity = true;
      continue;
    }
    uint64_t cells = 0;
    if (has_registers && code < FEATURE_CODES && !read_cells(host, code, &cells))
      return TREFOIL_BUS_ERROR;
    if (!(need.cells & ~cells)) continue;
    _Static_assert(sizeof missing->name == sizeof name.text, "the header spells the size out");
    memcpy(missing->name, name.text, sizeof name.text);
    missing->cells = need.cells & ~cells;
    return TREFOIL_MISSING_FEATURE;
  }
  return !rests_on_identity || feature_id_covers(host->machine_id, built_for)
             ? TREFOIL_OK
             : TREFOIL_OTHER_MACHINE;
}

static TrefoilStatus check_machine(const TrefoilHost *host, const Elf32_Ehdr *header,
                                   const uint8_t *file, size_t file_bytes,
                                   TrefoilFeature *missing) {
  Note needs = find_note(header, file, file_bytes, FEATURE_NOTE_NEEDS);
  Note identity = needs.bytes ? needs : find_note(header, file, file_bytes, FEATURE_NOTE_IDENTITY);
  if (!identity.bytes) return TREFOIL_BAD_PROGRAM;
  uint32_t built_for;
  memcpy(&built_for, identity.bytes, sizeof built_for);
  // A program that does not say what it needs may need all that its machine has.
  bool may_suit = needs.bytes ? !((host->machine_id ^ built_for) & MACHINE_ID_SHAPE)
                              : feature_id_covers(host->machine_id, built_for);
  if (!may_suit) return TREFOIL_OTHER_MACHINE;
  TrefoilStatus status = expect_stopped(host, TREFOIL_RUNNING);
  return status == TREFOIL_OK && needs.bytes ? check_features(host, needs, built_for, missing)
                                             : status;
}

static TrefoilStatus check_segment(const TrefoilHost *host, const Elf32_Phdr *segment,
                                   size_t file_bytes) {
  if (segment->p_filesz > segment->p_memsz ||
      (uint64_t)segment->p_offset + segment->p_filesz > file_bytes) {
    return TREFOIL_BAD_PROGRAM;
  }
  Place place;
  return locate(host, segment->p_paddr, segment->p_memsz, &place);
}

static TrefoilStatus load_segment(const TrefoilHost *host, const Elf32_Phdr *segment,
                                  const uint8_t *file) {
  TrefoilStatus status = fill(host, segment->p_paddr, file + segment->p_offset, segment->p_filesz);
  if (status != TREFOIL_OK) return status;
  return fill(host, segment->p_paddr + segment->p_filesz, NULL,
              segment->p_memsz - segment->p_filesz);
}

static bool is_loaded(const Elf32_Ehdr *header, const uint8_t *file, size_t index,
                      Elf32_Phdr *segment) {
  memcpy(segment, file + header->e_phoff + index * sizeof *segment, sizeof *segment);
  return segment->p_type == PT_LOAD && segment->p_memsz != 0;
}

TrefoilStatus trefoil_host_check(const TrefoilHost *host, const void *file, size_t file_bytes,
                                 TrefoilFeature *missing) {
  Elf32_Ehdr header;
  if (file_bytes < sizeof header) return TREFOIL_BAD_PROGRAM;
  memcpy(&header, file, sizeof header);
  if (!is_program(&header, file_bytes)) return TREFOIL_BAD_PROGRAM;

  TrefoilStatus status = check_machine(host, &header, file, file_bytes, missing);
  Elf32_Phdr segment;
  for (size_t n = 0; n < header.e_phnum && status == TREFOIL_OK; n++) {
    if (is_loaded(&header, file, n, &segment)) status = check_segment(host, &segment, file_bytes);
  }
  return status;
}

TrefoilStatus trefoil_host_load(const TrefoilHost *host, const void *file, size_t file_bytes) {
  TrefoilFeature missing;
  TrefoilStatus status = trefoil_host_check(host, file, file_bytes, &missing);
  if (status != TREFOIL_OK) return status;
  Elf32_Ehdr header;
  memcpy(&header, file, sizeof header);
  Elf32_Phdr segment;
  for (size_t n = 0; n < header.e_phnum && status == TREFOIL_OK; n++) {
    if (is_loaded(&header, file, n, &segment)) status = load_segment(host, &segment, file);
  }
  return status;
}
