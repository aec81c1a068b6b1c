import a_module_that_is_not_there

choose = a_module_that_is_not_there.choose
