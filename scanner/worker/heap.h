#ifndef MHTSCAN_WORKER_HEAP_H
#define MHTSCAN_WORKER_HEAP_H

/* Spares the process most page faults, which in a virtual machine cost as much as scanning the page
 * does: freed memory stays in the heap, and what is taken next comes in huge pages. */
void heap_prepare(void);

#endif
