// trefoil/mailbox.h: words to and from the host of a chip that Trefoil is a block of.
//
// A word that is sent raises the other side's interrupt until it is received. All that was written
// to memory before it was sent can be read once it has been received.
#ifndef TREFOIL_MAILBOX_H
#define TREFOIL_MAILBOX_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Waits until the host has received the word before.
void trefoil_mailbox_send(uint32_t word);

// Waits for a word.
uint32_t trefoil_mailbox_receive(void);

#ifdef __cplusplus
}
#endif

#endif
