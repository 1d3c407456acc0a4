// SPDX-License-Identifier: GPL-2.0
/* The tests have their own copy of the pure code, so that pmactr exports nothing. */
#include <linux/module.h>

#include "counters.c"
#include "cycle.c"
#include "pace.c"
#include "quirks.c"
#include "tally.c"
#include "wire.c"

MODULE_DESCRIPTION("KUnit tests for pmactr");
MODULE_LICENSE("GPL");
