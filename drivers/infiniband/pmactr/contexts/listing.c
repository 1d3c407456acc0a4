// SPDX-License-Identifier: GPL-2.0
/*
 * The debugfs listings of QPs, CQs and MRs.
 *
 * The position in a listing is an object's ID, so each step is one lookup and
 * objects may come and go in between. A reference blocks the owner's destroy:
 * it is held inside ->show() only.
 */
#include <linux/debugfs.h>
#include <linux/sizes.h>

#include "compat/restrack.h"
#include "contexts/contexts.h"

static const struct pmactr_listing_file {
	const char *name;
	enum rdma_restrack_type type;
	bool raw;
	bool detail;
} pmactr_listing_files[] = {
	{ "qp", RDMA_RESTRACK_QP },
	{ "cq", RDMA_RESTRACK_CQ },
	{ "mr", RDMA_RESTRACK_MR },
	{ "qp_raw", RDMA_RESTRACK_QP, .raw = true },
	{ "cq_raw", RDMA_RESTRACK_CQ, .raw = true },
	{ "mr_raw", RDMA_RESTRACK_MR, .raw = true },
	{ "qp_detail", RDMA_RESTRACK_QP, .raw = true, .detail = true },
	{ "cq_detail", RDMA_RESTRACK_CQ, .raw = true, .detail = true },
	{ "mr_detail", RDMA_RESTRACK_MR, .raw = true, .detail = true },
};

/* An open file; its seq_file's mutex guards the filter. */
struct pmactr_listing {
	struct ib_device *ibdev;
	const struct pmactr_listing_file *file;
	u32 first_id;
	u32 last_id;
	pid_t pid;	/* the owner to show, or 0 for any */
	u32 id;		/* the object to show next */
};

static bool pmactr_layout_known;
static unsigned long pmactr_holdable_types;

static void *pmactr_listing_start(struct seq_file *m, loff_t *pos)
{
	struct pmactr_listing *listing = m->private;
	struct xarray *xa = &pmactr_restrack_root(listing->ibdev, listing->file->type)->xa;
	unsigned long id = max_t(loff_t, *pos, listing->first_id);

	if (*pos > listing->last_id || !xa_find(xa, &id, listing->last_id, XA_PRESENT))
		return NULL;

	*pos = id;
	listing->id = id;
	return listing;
}

static void *pmactr_listing_next(struct seq_file *m, void *v, loff_t *pos)
{
	++*pos;
	cond_resched();
	return pmactr_listing_start(m, pos);
}

static void pmactr_listing_stop(struct seq_file *m, void *v)
{
}

static bool pmactr_owned_by(const struct rdma_restrack_entry *res, pid_t pid)
{
	return res->user && res->task &&
	       (task_tgid_vnr(res->task) == pid || task_pid_vnr(res->task) == pid);
}

/* On kernels where a reference does not keep an object alive, hold the table's spinlock. */
static void pmactr_show_locked(struct seq_file *m, struct pmactr_listing *listing)
{
	struct xarray *xa = &pmactr_restrack_root(listing->ibdev, listing->file->type)->xa;
	struct rdma_restrack_entry *res;

	xa_lock(xa);
	res = xa_load(xa, listing->id);
	if (res && (!listing->pid || pmactr_owned_by(res, listing->pid))) {
		pmactr_print_object(m, listing->ibdev, res, false, listing->file->detail);
		if (listing->file->raw)
			seq_puts(m, "  no context: not safe on this kernel\n");
	}
	xa_unlock(xa);
}

static int pmactr_listing_show(struct seq_file *m, void *v)
{
	struct pmactr_listing *listing = m->private;
	struct rdma_restrack_entry *res;

	if (!(pmactr_holdable_types & BIT(listing->file->type))) {
		pmactr_show_locked(m, listing);
		return 0;
	}

	res = rdma_restrack_get_byid(listing->ibdev, listing->file->type, listing->id);
	if (IS_ERR(res))
		return SEQ_SKIP;

	if (!listing->pid || pmactr_owned_by(res, listing->pid)) {
		pmactr_print_object(m, listing->ibdev, res, true, listing->file->detail);
		if (listing->file->raw && !seq_has_overflowed(m))
			pmactr_print_context(m, listing->ibdev, res);
	}
	rdma_restrack_put(res);
	return 0;
}

static const struct seq_operations pmactr_listing_ops = {
	.start = pmactr_listing_start,
	.next = pmactr_listing_next,
	.stop = pmactr_listing_stop,
	.show = pmactr_listing_show,
};

static int pmactr_listing_open(struct inode *inode, struct file *file)
{
	const struct pmactr_listing_file *which = pmactr_listing_files;
	struct pmactr_listing *listing;
	struct seq_file *m;

	if (!capable(CAP_NET_ADMIN))
		return -EPERM;
	/* A filter lasts as long as the descriptor, so it is no use without reading. */
	if (!(file->f_mode & FMODE_READ))
		return -EINVAL;
	if (!pmactr_layout_known)
		return -EOPNOTSUPP;

	listing = __seq_open_private(file, &pmactr_listing_ops, sizeof(*listing));
	if (!listing)
		return -ENOMEM;

	while (strcmp(which->name, file_dentry(file)->d_name.name))
		which++;
	listing->ibdev = inode->i_private;
	listing->file = which;
	listing->last_id = U32_MAX;

	/* The object that overflows the buffer is fetched again: make that rare. */
	m = file->private_data;
	m->buf = kvmalloc(SZ_64K, GFP_KERNEL_ACCOUNT);
	m->size = m->buf ? SZ_64K : 0;
	return 0;
}

/* "id N" or "pid N" narrows this descriptor's listing, and rewinds it. */
static ssize_t pmactr_listing_write(struct file *file, const char __user *buf, size_t size,
				    loff_t *pos)
{
	struct seq_file *m = file->private_data;
	struct pmactr_listing *listing = m->private;
	char text[32] = "";
	bool by_id;
	u32 value;

	if (size >= sizeof(text))
		return -EINVAL;
	if (copy_from_user(text, buf, size))
		return -EFAULT;

	by_id = str_has_prefix(text, "id ");
	if ((!by_id && !str_has_prefix(text, "pid ")) ||
	    kstrtou32(strchr(text, ' ') + 1, 0, &value) || (!by_id && (pid_t)value <= 0))
		return -EINVAL;

	mutex_lock(&m->lock);
	listing->first_id = by_id ? value : 0;
	listing->last_id = by_id ? value : U32_MAX;
	listing->pid = by_id ? 0 : value;
	mutex_unlock(&m->lock);

	*pos = 0;
	return size;
}

static const struct file_operations pmactr_listing_fops = {
	.owner = THIS_MODULE,
	.open = pmactr_listing_open,
	.read = seq_read,
	.write = pmactr_listing_write,
	.llseek = seq_lseek,
	.release = seq_release_private,
};

/**
 * pmactr_listing_add() - create a device's listings
 * @ibdev: the device
 * @dir: its directory
 *
 * Root may write a filter whatever the mode is, whereas a write bit would make
 * a kernel in lockdown refuse plain reads too.
 */
void pmactr_listing_add(struct ib_device *ibdev, struct dentry *dir)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(pmactr_listing_files); i++)
		debugfs_create_file(pmactr_listing_files[i].name, 0400, dir, ibdev,
				    &pmactr_listing_fops);
}

/* Compare ib_core's private table, on a device that has just been made, with ours. */
void __init pmactr_listing_module_init(void)
{
	struct pmactr_blank {
		struct ib_device ibdev;
	} *blank = ib_alloc_device(pmactr_blank, ibdev);

	if (blank) {
		pmactr_layout_known = pmactr_restrack_fits(&blank->ibdev);
		pmactr_holdable_types = pmactr_restrack_holdable(&blank->ibdev);
		ib_dealloc_device(&blank->ibdev);
	}
	if (!pmactr_layout_known)
		pr_notice("pmactr: cannot verify ib_core's resource table; no QP, CQ or MR listings\n");
}
