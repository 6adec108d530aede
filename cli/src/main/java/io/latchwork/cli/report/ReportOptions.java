package io.latchwork.cli.report;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** Where a command's report goes: to standard output, and to the files that its flags name. */
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class ReportOptions {
    private static final int JSON_VERSION = 1;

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

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--json",
            paramLabel = "FILE",
            converter = WritableFile.class,
            description = "Also writes the results as JSON.")
    private @Nullable Path json;

    @Option(
            names = "--markdown",
            paramLabel = "FILE",
            converter = WritableFile.class,
            description = "Also writes Markdown, for a pull request.")
    private @Nullable Path markdown;

    @Option(
            names = "--junit",
            paramLabel = "FILE",
            converter = WritableFile.class,
            description = "Also writes JUnit XML.")
    private @Nullable Path junit;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            converter = WritableFile.class,
            description = "Also writes one self-contained page.")
    private @Nullable Path html;

    /** Prints the report, writes the files, and returns the exit status. */
    public int publish(Report report) throws IOException {
        PrintWriter out = command.commandLine().getOut();
        out.print(new TextFormat(Ansi.AUTO.enabled()).write(report));
        out.flush();
        return save(report);
    }

    /** Writes the files, and returns the exit status. */
    public int save(Report report) throws IOException {
        if (json != null) {
            Files.writeString(json, json(report));
        }
        if (markdown != null) {
            Files.writeString(markdown, MarkdownFormat.write(report));
        }
        if (junit != null) {
            Files.writeString(junit, JUnitFormat.write(report));
        }
        if (html != null) {
            Files.writeString(html, HtmlFormat.write(report));
        }
        return report.exitStatus();
    }

    static String json(Report report) {
        Map<String, Object> members = new TreeMap<>(report.data);
        members.put("version", JSON_VERSION);
        String text = new GsonBuilder()
                .setPrettyPrinting()
                .disableHtmlEscaping()
                .create()
                .toJson(members);
        // Half a surrogate pair has no encoding.
        return text.replaceAll("\\p{Cs}", "?") + "\n";
    }
}
