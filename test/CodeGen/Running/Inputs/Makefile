CC = clang
CFLAGS = -O2 -g -Werror

app: main.o machine.o work.o
	$(CC) $(CFLAGS) $^ -o $@

clean:
	rm -f app *.o
