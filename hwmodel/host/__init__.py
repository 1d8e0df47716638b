"""The host side: tensors, the npu device and the import aliases."""
