# SPDX-License-Identifier: GPL-2.0
# The module's pma/ folder and the simulator's agents as a program, under the sanitizers.

TOP := $(abspath ../../../../../..)
# Only the command line sets this. In the environment it is the jobs' pattern of "make check".
ONLY :=
O ?= $(TOP)/build/native
OUT := $(O)/pma
MODULE := $(TOP)/drivers/infiniband/pmactr
SIM := ../../sim

SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all
CFLAGS := -std=gnu11 -O1 -g -Wall -Werror -fno-strict-aliasing $(SANITIZE)
CPPFLAGS := -Istubs -I$(OUT)/empty -I$(MODULE) -I$(TOP)/include -iquote $(SIM) \
	    -include compat/compat.h '-DEXPORT_SYMBOL_GPL(name)=' -MMD -MP

# What these kernel headers declare is in stubs/.
EMPTY := $(patsubst %,$(OUT)/empty/%.h,linux/bitops linux/bits linux/kernel linux/ktime \
	 linux/math64 linux/slab rdma/ib_pma rdma/ib_smi)
SOURCES := $(wildcard *.c $(MODULE)/pma/*.c) $(addprefix $(SIM)/,extras.c pma.c sma.c)
OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(notdir $(SOURCES)))

vpath %.c $(MODULE)/pma $(SIM)

.PHONY: run

$(OUT)/tests: $(OBJECTS)
	$(CC) $(CFLAGS) $^ -o $@

run: $(OUT)/tests
	@$< $(ONLY)

$(OUT)/%.o: %.c | $(EMPTY)
	$(COMPILE.c) $< -o $@

$(EMPTY):
	@mkdir -p $(@D) && touch $@

-include $(OBJECTS:.o=.d)
