package io.latchwork.cli;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code --json FILE}, for every command. */
final class JsonOption {
    private static final int FORMAT_VERSION = 1;

    /** Refuses a file that cannot be written before the run, not after it. */
    static final class WritableFile implements ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            Path file = Path.of(text).toAbsolutePath();
            Path folder = file.getParent();
            if (folder == null || Files.isDirectory(file)) {
                throw new TypeConversionException("cannot write " + text + ": it is a folder");
            }
            if (!Files.isDirectory(folder)) {
                throw new TypeConversionException("cannot write " + text + ": there is no folder " + folder);
            }
            if (!Files.isWritable(Files.exists(file) ? file : folder)) {
                throw new TypeConversionException("cannot write " + text + ": permission denied");
            }
            return file;
        }
    }

    @Option(
            names = "--json",
            paramLabel = "FILE",
            converter = WritableFile.class,
            description = "Also writes the results to this file.")
    private @Nullable Path file;

    /** Writes an object with these members, of which one must be {@code results}. */
    void write(Map<String, ?> members) throws IOException {
        if (file != null) {
            Map<String, Object> report = new TreeMap<>(members);
            report.put("version", FORMAT_VERSION);
            Files.writeString(
                    file,
                    new GsonBuilder()
                                    .setPrettyPrinting()
                                    .disableHtmlEscaping()
                                    .create()
                                    .toJson(report) + "\n");
        }
    }
}
