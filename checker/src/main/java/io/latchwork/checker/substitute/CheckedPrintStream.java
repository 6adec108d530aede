package io.latchwork.checker.substitute;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@link PrintStream} stays real for {@code System.out}. One that checked code makes is of this class instead. */
@SuppressWarnings("UngroupedOverloads")
public class CheckedPrintStream extends PrintStream {
    private interface Output {
        void run() throws IOException;
    }

    private final OutputStream target;
    private final boolean flushesLines;
    private final Charset encoding;
    private boolean failed;

    public CheckedPrintStream(OutputStream target) {
        this(target, false);
    }

    public CheckedPrintStream(OutputStream target, boolean flushesLines) {
        this(target, flushesLines, Charset.defaultCharset());
    }

    public CheckedPrintStream(OutputStream target, boolean flushesLines, String encoding) {
        this(target, flushesLines, Charset.forName(encoding));
    }

    public CheckedPrintStream(OutputStream target, boolean flushesLines, Charset encoding) {
        super(OutputStream.nullOutputStream(), false, encoding);
        this.target = Objects.requireNonNull(target);
        this.flushesLines = flushesLines;
        this.encoding = encoding;
    }

    @Override
    public void write(int value) {
        attempt(() -> target.write(value), flushesLines && value == '\n');
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        attempt(() -> target.write(bytes, from, length), flushesLines);
    }

    @Override
    public void flush() {
        attempt(() -> {}, true);
    }

    @Override
    public void close() {
        attempt(target::close, false);
    }

    @Override
    public synchronized boolean checkError() {
        flush();
        return failed;
    }

    @Override
    public void print(@Nullable String text) {
        byte[] bytes = String.valueOf(text).getBytes(encoding);
        write(bytes, 0, bytes.length);
    }

    @Override
    public void println(@Nullable String text) {
        print(text + System.lineSeparator());
    }

    @Override
    public void println() {
        println("");
    }

    @Override
    public void print(boolean value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(boolean value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(char value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(char value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(int value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(int value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(long value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(long value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(float value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(float value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(double value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(double value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(char[] value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(char[] value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(Object value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(Object value) {
        println(String.valueOf(value));
    }

    @Override
    @SuppressWarnings("AnnotateFormatMethod")
    public PrintStream format(String format, Object... arguments) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
    }

    @Override
    @SuppressWarnings("AnnotateFormatMethod")
    public PrintStream format(Locale locale, String format, Object... arguments) {
        print(String.format(locale, format, arguments));
        return this;
    }

    private synchronized void attempt(Output action, boolean flushes) {
        try {
            action.run();
            if (flushes) {
                target.flush();
            }
        } catch (IOException e) {
            failed = true;
        }
    }
}
