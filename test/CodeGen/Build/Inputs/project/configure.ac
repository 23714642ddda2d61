AC_INIT([app], [1])
AC_PROG_CC
AC_LANG_WERROR
AC_CHECK_FUNCS([printf no_such_function])
AC_CHECK_SIZEOF([long])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
