CFLAGS = -O2 -Wall -MMD
LDLIBS = -lm

main: main.o libscale.a

libscale.a: scale.o
	$(AR) rcs $@ $^

-include *.d
