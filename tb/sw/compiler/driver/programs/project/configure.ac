AC_INIT([scale], [1])
AC_PROG_CC
AC_CHECK_FUNCS([strtol fork])
AC_CHECK_HEADERS([sys/epoll.h])
AC_SEARCH_LIBS([sqrt], [m])
AC_CHECK_SIZEOF([long])
AC_C_BIGENDIAN
AC_CONFIG_FILES([configured.mk])
AC_OUTPUT
