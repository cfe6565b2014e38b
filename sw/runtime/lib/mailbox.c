#include "arch/address_map.h"
#include <trefoil/mailbox.h>

static volatile uint32_t *register_at(uint32_t offset) {
  return (volatile uint32_t *)(MAP_MAILBOX_BASE + offset);
}

void trefoil_mailbox_send(uint32_t word) {
  while (*register_at(MAILBOX_STATUS) & MAILBOX_STATUS_UNREAD) {
  }
  __asm__ volatile("" ::: "memory");
  *register_at(MAILBOX_SEND) = word;
}

uint32_t trefoil_mailbox_receive(void) {
  while (!(*register_at(MAILBOX_STATUS) & MAILBOX_STATUS_HAS_MAIL)) {
  }
  uint32_t word = *register_at(MAILBOX_RECEIVE);
  __asm__ volatile("" ::: "memory");
  return word;
}
