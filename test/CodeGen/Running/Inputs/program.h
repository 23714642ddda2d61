#ifndef PASSPORT_TEST_RUNNING_PROGRAM_H
#define PASSPORT_TEST_RUNNING_PROGRAM_H

enum { Halting = 15, Side = 24 };

unsigned interpret(const unsigned char *Code, unsigned Seed);
unsigned mix(unsigned Left, unsigned Right);
unsigned remember(unsigned Key, unsigned Salt, unsigned Pepper);
unsigned blur(const unsigned *Cells, long Width, long Height);

#endif // PASSPORT_TEST_RUNNING_PROGRAM_H
