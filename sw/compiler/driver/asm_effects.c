#include "compiler/driver/asm_effects.h"
#include "compiler/driver/words.h"
#include <ctype.h>

#define BRANCHES "beq* bne* blt* bge* bgt* ble* j jr jal jalr call tail ret mret "
#define REPETITIONS ".rep* .irp* .macro .inc* .fill "
#define WITHOUT_ACCESS                                                                             \
  "add addi sub neg and andi or ori xor xori not sll slli srl srli sra srai slt* seqz snez sgt* "  \
  "mul* div divu rem remu li lui la lla auipc mv nop sext.* zext.* csr* rdcycle* rdtime* "         \
  "rdinstret* wfi ecall ebreak unimp fence* pause fadd.s fsub.s fmul.s fdiv.s fsqrt.s fmadd.s "    \
  "fmsub.s fnmadd.s fnmsub.s fmin.s fmax.s fsgnj* fmv.s fneg.s fabs.s feq.s flt.s fle.s fgt.s "    \
  "fge.s fclass.s fcvt.* frcsr fscsr frrm fsrm* frflags fsflags* .option .align .balign .p2align " \
  ".globl .global .weak .type .size .set .equ .ident .cfi* "

static void note_statement(AsmEffects *effects, const char *at, const char *end) {
  const char *word;
  do { // past any labels
    while (at < end && (isspace((unsigned char)*at) || *at == ':')) at++;
    for (word = at; at < end && !isspace((unsigned char)*at) && *at != ':'; at++)
      if (*at == '{' && at + 1 < end && at[1] == ':') at++; // as in ${:uid}
  } while (at < end && *at == ':');
  if (at == word) return;

  char mnemonic[16] = "";
  for (size_t i = 0; word + i < at && i + 1 < sizeof mnemonic; i++)
    mnemonic[i] = (char)tolower((unsigned char)word[i]);
  if (is_among(mnemonic, BRANCHES REPETITIONS)) effects->repeats = true;
  if (!is_among(mnemonic, BRANCHES WITHOUT_ACCESS)) effects->accesses++;
}

AsmEffects asm_effects_of(const char *text, size_t length) {
  AsmEffects effects = {0};
  const char *start = text;
  bool is_comment = false;
  for (const char *at = text; at <= text + length; at++) {
    int character = at < text + length ? *at : '\n';
    if (!is_comment && strchr("\n;#", character)) note_statement(&effects, start, at);
    if (character == '\n' || character == ';') start = at + 1;
    is_comment = character == '#' || (is_comment && character != '\n');
  }
  return effects;
}
