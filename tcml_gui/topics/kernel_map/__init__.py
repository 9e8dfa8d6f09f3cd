"""Feature maps, the kernel trick, and the SVM with a kernel."""
