mien_add_tests()
