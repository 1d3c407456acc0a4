/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM pmactr

#if !defined(PMACTR_MAD_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define PMACTR_MAD_TRACE_H

#include <linux/tracepoint.h>

#include "mad/agent.h"

TRACE_EVENT(pmactr_request,
	    TP_PROTO(const struct pmactr_agent *agent, const struct pmactr_attempt *attempt),
	    TP_ARGS(agent, attempt),

	    TP_STRUCT__entry(__array(char, device, IB_DEVICE_NAME_MAX)
			     __field(u64, tid)
			     __field(u32, port)
			     __field(u32, qpn)
			     __field(u32, clear)
			     __field(u16, lid)
			     __field(u16, attr)
			     __field(u8, mgmt_class)
			     __field(u8, port_select)
			     __field(bool, direct)),

	    TP_fast_assign(strscpy(__entry->device, agent->ibdev->name, IB_DEVICE_NAME_MAX);
			   __entry->tid = attempt->tid;
			   __entry->port = agent->port;
			   __entry->qpn = attempt->to.qpn;
			   __entry->clear = attempt->query.clear;
			   __entry->lid = attempt->to.lid;
			   __entry->attr = attempt->query.attr;
			   __entry->mgmt_class = attempt->query.mgmt_class;
			   __entry->port_select = attempt->query.port;
			   __entry->direct = attempt->direct;),

	    TP_printk("%s/%u tid=0x%llx %s lid=%u qpn=%u %s class=0x%02x attr=0x%04x port=%u clear=0x%x",
		      __entry->device, __entry->port, __entry->tid,
		      __entry->direct ? "direct" : "agent", __entry->lid, __entry->qpn,
		      __entry->clear ? "Set" : "Get", __entry->mgmt_class, __entry->attr,
		      __entry->port_select, __entry->clear)
);

TRACE_EVENT(pmactr_reply,
	    TP_PROTO(const struct pmactr_agent *agent, const struct pmactr_request *request),
	    TP_ARGS(agent, request),

	    TP_STRUCT__entry(__array(char, device, IB_DEVICE_NAME_MAX)
			     __field(u64, tid)
			     __field(s64, latency_us)
			     __field(u32, port)
			     __field(int, err)
			     __field(u16, status)),

	    TP_fast_assign(strscpy(__entry->device, agent->ibdev->name, IB_DEVICE_NAME_MAX);
			   __entry->tid = request->attempt.tid;
			   __entry->latency_us = ktime_us_delta(request->ended_at,
								request->attempt.sent_at);
			   __entry->port = agent->port;
			   __entry->err = request->attempt.err;
			   __entry->status = request->attempt.status;),

	    TP_printk("%s/%u tid=0x%llx status=0x%04x error=%d latency_us=%lld",
		      __entry->device, __entry->port, __entry->tid, __entry->status, __entry->err,
		      __entry->latency_us)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH mad
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
