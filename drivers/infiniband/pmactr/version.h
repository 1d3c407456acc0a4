/* SPDX-License-Identifier: GPL-2.0 */
#define PMACTR_VERSION "0.3.0"
