mien_add_subfolders()
