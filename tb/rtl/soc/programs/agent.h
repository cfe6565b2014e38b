// agent.h: what the host can have the test's program do. It mails the address of its Agent once.
// For each word that it receives, it carries out the order there and mails its answer's address.
#pragma once
#include <stdint.h>

enum {
  ORDER_LOAD,    // `count` bytes, as one access
  ORDER_STORE,   // likewise, of `value`
  ORDER_ADD,     // on the array: adds `value` to `count` words, and gives their old sum
  ORDER_ENDLESS, // on the array: writes to the 16 words there for billions of cycles
  ORDER_SLEEP,   // until an interrupt, of those in `value`
};

enum { NO_TRAP = 0x7fffffff, AGENT_BUFFER_BYTES = 8192 };

typedef struct {
  uint32_t kind, address, count, value;
} Order;

typedef struct {
  uint32_t cause; // mcause
  uint32_t value; // mtval, after a trap
  uint32_t mail;  // the word that announced the order
} Answer;

typedef struct {
  Order order;
  Answer answer;
  uint32_t buffer[AGENT_BUFFER_BYTES / 4]; // the host's to use
} Agent;
