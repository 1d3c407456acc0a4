/* SPDX-License-Identifier: GPL-2.0 */
/* As much of the kernel's library as pure code uses. Each source file gets this first. */
#ifndef STUB_COMPAT_H
#define STUB_COMPAT_H

#include <endian.h>
#include <errno.h>
#include <limits.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define u8	__u8
#define u16	__u16
#define u32	__u32
#define u64	__u64
#define s64	__s64
#define ktime_t	__s64

#define U32_MAX		UINT_MAX
#define U64_MAX		ULLONG_MAX
#define KTIME_MAX	LLONG_MAX
#define MSEC_PER_SEC	1000L
#define USEC_PER_MSEC	1000L
#define USEC_PER_SEC	1000000L
#define NSEC_PER_USEC	1000L
#define NSEC_PER_MSEC	1000000L

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	((2UL << (high)) - BIT(low))
#define fallthrough		__extension__({ })

#define min			MIN
#define max			MAX
#define min_t(type, a, b)	MIN((type)(a), (type)(b))
#define max_t(type, a, b)	MAX((type)(a), (type)(b))
#define div_u64(a, b)		((u64)(a) / (b))
#define div64_u64		div_u64
#define lower_16_bits(n)	((u16)(n))
#define upper_16_bits(n)	((u16)((n) >> 16))
#define fls(n)			((n) ? 32U - __builtin_clz(n) : 0)
#define swap(a, b)		swap_at(&(a), &(b), sizeof(a))

#define cpu_to_be16	htobe16
#define cpu_to_be32	htobe32
#define cpu_to_be64	htobe64
#define be16_to_cpu	be16toh
#define be32_to_cpu	be32toh
#define be64_to_cpu	be64toh

#define get_unaligned_be16(at)		((u16)get_be(at, 2))
#define get_unaligned_be32(at)		((u32)get_be(at, 4))
#define get_unaligned_be64(at)		get_be(at, 8)
#define put_unaligned_be16(value, at)	put_be(value, at, 2)
#define put_unaligned_be64(value, at)	put_be(value, at, 8)

#define ktime_add_ms(time, ms)	((time) + (s64)(ms) * NSEC_PER_MSEC)
#define ktime_sub_ms(time, ms)	((time) - (s64)(ms) * NSEC_PER_MSEC)
#define ktime_ms_delta(a, b)	(((a) - (b)) / NSEC_PER_MSEC)
#define ktime_us_delta(a, b)	(((a) - (b)) / NSEC_PER_USEC)
#define ktime_before(a, b)	((a) < (b))
#define ktime_after(a, b)	((a) > (b))

#define for_each_set_bit(bit, set, size) \
	for (unsigned long rest_ = *(set) & (BIT(size) - 1); next_bit(&rest_, &(bit));)

#define GFP_KERNEL	0
#define kfree		free
#define kzalloc_obj(what, gfp)	((void)(gfp), calloc(1, sizeof(what)))
#define pr_info(...)	((void)0)

struct list_head {
	struct list_head *next, *prev;
};

/* The test's own: its clock, and an allocator that it can make fail. */
ktime_t ktime_get(void);
void *kmemdup(const void *from, size_t size, int gfp);

static inline bool next_bit(unsigned long *rest, unsigned int *bit)
{
	if (!*rest)
		return false;

	*bit = __builtin_ctzl(*rest);
	*rest &= *rest - 1;
	return true;
}

static inline void swap_at(void *a, void *b, size_t size)
{
	u64 spare;

	memcpy(&spare, a, size);
	memcpy(a, b, size);
	memcpy(b, &spare, size);
}

static inline u64 get_be(const u8 *at, size_t size)
{
	u64 value = 0;

	while (size--)
		value = value << 8 | *at++;
	return value;
}

static inline void put_be(u64 value, u8 *at, size_t size)
{
	for (; size--; value >>= 8)
		at[size] = value;
}

static inline const void *memchr_inv(const u8 *at, u8 byte, size_t size)
{
	for (; size--; at++)
		if (*at != byte)
			return at;
	return NULL;
}

#endif
