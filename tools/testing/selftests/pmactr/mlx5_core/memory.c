// SPDX-License-Identifier: GPL-2.0
/* Memory that the driver shares with the adapter. Guests have no IOMMU, so DMA is physical. */
#include "model.h"

int mlx5_db_alloc_node(struct mlx5_core_dev *core, struct mlx5_db *db, int node)
{
	db->db = kcalloc(2, sizeof(*db->db), GFP_KERNEL);
	if (!db->db)
		return -ENOMEM;

	db->dma = virt_to_phys(db->db);
	return 0;
}

void mlx5_db_free(struct mlx5_core_dev *core, struct mlx5_db *db)
{
	kfree(db->db);
}

/* The pages are contiguous, so that a queue is known by the address of its first. */
int mlx5_frag_buf_alloc_node(struct mlx5_core_dev *core, int size, struct mlx5_frag_buf *buf,
			     int node)
{
	void *pages;
	int i;

	buf->size = size;
	buf->npages = DIV_ROUND_UP(size, PAGE_SIZE);
	buf->page_shift = PAGE_SHIFT;
	buf->frags = kcalloc(buf->npages, sizeof(*buf->frags), GFP_KERNEL);
	pages = buf->frags ? alloc_pages_exact(size, GFP_KERNEL | __GFP_ZERO) : NULL;
	if (!pages) {
		kfree(buf->frags);
		return -ENOMEM;
	}

	for (i = 0; i < buf->npages; i++) {
		buf->frags[i].buf = pages + i * PAGE_SIZE;
		buf->frags[i].map = virt_to_phys(buf->frags[i].buf);
	}
	return 0;
}

void mlx5_frag_buf_free(struct mlx5_core_dev *core, struct mlx5_frag_buf *buf)
{
	free_pages_exact(buf->frags[0].buf, buf->size);
	kfree(buf->frags);
}

void mlx5_fill_page_frag_array(struct mlx5_frag_buf *buf, __be64 *addresses)
{
	int i;

	for (i = 0; i < buf->npages; i++)
		addresses[i] = cpu_to_be64(buf->frags[i].map);
}

/* The driver writes its doorbells to this page too, where nobody reads them. */
int mlx5_alloc_bfreg(struct mlx5_core_dev *core, struct mlx5_sq_bfreg *bfreg, bool map_wc,
		     bool fast_path)
{
	bfreg->up = &to_function(core)->uar;
	bfreg->map = bfreg->up->map + MLX5_BF_OFFSET;
	return 0;
}
