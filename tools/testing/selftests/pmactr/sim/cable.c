// SPDX-License-Identifier: GPL-2.0
/* A cable into ibsim's fabric: a datagram socket on which a test has said hello to it. */
#include <linux/file.h>
#include <linux/kthread.h>
#include <linux/net.h>
#include <rdma/ib_smi.h>

#include "sim.h"

/* What ibsim sends and receives. It keeps each LID in the first half of 32 bits. */
struct sim_datagram {
	__be16 dlid, pad_2, slid, pad_6;
	__be32 dest_qp, src_qp, status, pad_20;
	__be64 length;
	struct ib_mad mad;
};

struct sim_outgoing {
	struct list_head list;
	struct sim_datagram datagram;
};

struct sim_cable {
	struct sim_port *port;
	struct socket *socket;
	struct task_struct *reader;
	struct work_struct writer;
	struct list_head outgoing;	/* under sim_lock */
};

/* The SMP for which sim_ask_ibsim() waits, under sim_lock. Its reply overwrites it. */
static struct ib_mad *sim_question;
static DECLARE_COMPLETION(sim_answered);
static DEFINE_MUTEX(sim_question_lock);

/* ibsim wants a directed route as the host wrote it, and the host as the last hop left it. */
static void sim_set_hop_pointer(struct ib_mad *mad, u8 hop_pointer)
{
	if (mad->mad_hdr.mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE)
		((struct ib_smp *)mad)->hop_ptr = hop_pointer;
}

/* Needs sim_lock. */
static void sim_cable_transmit(struct sim_cable *cable, const struct sim_packet *packet)
{
	struct sim_outgoing *out = kzalloc_obj(*out, GFP_ATOMIC);

	if (!out)
		return;

	out->datagram.dlid = cpu_to_be16(packet->dlid);
	/* For 0, ibsim fills in the port's own. */
	if (out->datagram.dlid == IB_LID_PERMISSIVE)
		out->datagram.slid = IB_LID_PERMISSIVE;
	out->datagram.dest_qp = cpu_to_be32(packet->dest_qp);
	out->datagram.src_qp = cpu_to_be32(packet->src_qp);
	out->datagram.length = cpu_to_be64(sizeof(packet->mad));
	out->datagram.mad = packet->mad;
	sim_set_hop_pointer(&out->datagram.mad, 0);

	list_add_tail(&out->list, &cable->outgoing);
	schedule_work(&cable->writer);
}

static void sim_cable_write(struct work_struct *work)
{
	struct sim_cable *cable = container_of(work, struct sim_cable, writer);
	struct sim_outgoing *out, *next;
	LIST_HEAD(batch);

	spin_lock_irq(&sim_lock);
	list_splice_init(&cable->outgoing, &batch);
	spin_unlock_irq(&sim_lock);

	list_for_each_entry_safe(out, next, &batch, list) {
		struct kvec vec = { &out->datagram, sizeof(out->datagram) };
		struct msghdr msg = { .msg_flags = MSG_NOSIGNAL };

		kernel_sendmsg(cable->socket, &msg, &vec, 1, vec.iov_len);
		kfree(out);
	}
}

static void sim_cable_deliver(struct sim_port *port, const struct sim_datagram *in)
{
	struct sim_packet packet = {
		.mad = in->mad,
		.size = sizeof(in->mad),
		.slid = be16_to_cpu(in->slid),
		.dlid = be16_to_cpu(in->dlid),
		.src_qp = be32_to_cpu(in->src_qp),
		.dest_qp = be32_to_cpu(in->dest_qp),
	};

	/* ibsim puts its client's number there. They were 0, until the 65,536th MAD agent. */
	packet.mad.mad_hdr.tid &= cpu_to_be64(GENMASK_ULL(47, 0));
	sim_set_hop_pointer(&packet.mad, 1);

	spin_lock_irq(&sim_lock);
	if (sim_question && sim_question->mad_hdr.tid == packet.mad.mad_hdr.tid) {
		*sim_question = packet.mad;
		sim_question = NULL;
		complete(&sim_answered);
	} else if (port->receive) {
		port->receive(port, &packet);
	}
	spin_unlock_irq(&sim_lock);
}

/*
 * A subnet manager on this host configures its own port, which sim_sma() does not allow.
 * This has ibsim answer such an SMP, and returns what process_mad() should.
 */
int sim_ask_ibsim(struct sim_port *port, const struct ib_mad *in, struct ib_mad *out)
{
	struct sim_packet packet = { .mad = *in, .dlid = be16_to_cpu(IB_LID_PERMISSIVE) };
	bool answered;

	mutex_lock(&sim_question_lock);
	reinit_completion(&sim_answered);
	*out = *in;
	spin_lock_irq(&sim_lock);
	sim_question = out;
	if (port->cable)
		sim_cable_transmit(port->cable, &packet);
	spin_unlock_irq(&sim_lock);

	wait_for_completion_timeout(&sim_answered, 10 * HZ);

	spin_lock_irq(&sim_lock);
	answered = !sim_question;
	sim_question = NULL;
	spin_unlock_irq(&sim_lock);
	mutex_unlock(&sim_question_lock);
	return answered ? IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY : IB_MAD_RESULT_FAILURE;
}

static int sim_cable_read(void *data)
{
	struct sim_cable *cable = data;
	struct sim_datagram in;

	while (!kthread_should_stop()) {
		struct kvec vec = { &in, sizeof(in) };
		struct msghdr msg = {};

		/* A packet that ibsim could not route comes back with a status. */
		if (kernel_recvmsg(cable->socket, &msg, &vec, 1, sizeof(in), 0) != sizeof(in))
			schedule_timeout_interruptible(HZ / 10);
		else if (!in.status)
			sim_cable_deliver(cable->port, &in);
	}
	return 0;
}

int sim_plug(struct sim_port *port, int fd)
{
	struct sim_cable *cable;
	int err = 0;

	if (port->cable)
		return -EBUSY;

	cable = kzalloc_obj(*cable, GFP_KERNEL);
	if (!cable)
		return -ENOMEM;

	cable->port = port;
	INIT_WORK(&cable->writer, sim_cable_write);
	INIT_LIST_HEAD(&cable->outgoing);
	cable->socket = sockfd_lookup(fd, &err);
	if (!cable->socket)
		goto err_free;

	cable->reader = kthread_run(sim_cable_read, cable, "pmactr_sim_cable");
	err = PTR_ERR_OR_ZERO(cable->reader);
	if (err)
		goto err_put;

	spin_lock_irq(&sim_lock);
	port->cable = cable;
	port->transmit = sim_cable_transmit;
	spin_unlock_irq(&sim_lock);
	return 0;

err_put:
	sockfd_put(cable->socket);
err_free:
	kfree(cable);
	return err;
}

void sim_unplug(struct sim_port *port)
{
	struct sim_cable *cable = port->cable;

	if (!cable)
		return;

	spin_lock_irq(&sim_lock);
	port->cable = NULL;
	spin_unlock_irq(&sim_lock);

	kernel_sock_shutdown(cable->socket, SHUT_RDWR);
	kthread_stop(cable->reader);
	flush_work(&cable->writer);
	sockfd_put(cable->socket);
	kfree(cable);
}
