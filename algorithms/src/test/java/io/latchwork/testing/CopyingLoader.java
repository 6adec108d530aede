package io.latchwork.testing;

import io.latchwork.internal.Headroom;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Loads a copy of the library with its methods rewritten, and an unchanged copy of the tests that use it. The class files
 * come from the loader of this class and not from the JVM's, so the copy is of the mutant if one is being tried.
 */
final class CopyingLoader extends ClassLoader {
    private static final String LIBRARY =
            Headroom.class.getProtectionDomain().getCodeSource().getLocation().getPath();

    private final Pattern copied;
    private final UnaryOperator<MethodVisitor> rewriter;

    private CopyingLoader(String copied, UnaryOperator<MethodVisitor> rewriter) {
        super(CopyingLoader.class.getClassLoader());
        this.copied = Pattern.compile(copied);
        this.rewriter = rewriter;
    }

    /** The helpers in this package are not copied, so a test can take them as parameters. */
    static CopyingLoader sharingHelpers(UnaryOperator<MethodVisitor> rewriter) {
        return new CopyingLoader("io\\.latchwork\\.(?!testing\\.|kit\\.).*", rewriter);
    }

    /** The helpers in this package are copied too, so that their parkers and clocks fit the copy of the library. */
    static CopyingLoader copyingHelpers(UnaryOperator<MethodVisitor> rewriter) {
        return new CopyingLoader("io\\.latchwork\\.(?!kit\\.).*", rewriter);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!copied.matcher(name).matches()) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        URL file = getResource(name.replace('.', '/') + ".class");
        if (file == null) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = file.openStream()) {
            byte[] code = file.getPath().contains(LIBRARY) ? rewrite(in.readAllBytes()) : in.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] rewrite(byte[] code) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        ClassVisitor methods = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return rewriter.apply(super.visitMethod(access, name, type, generic, thrown));
            }
        };
        new ClassReader(code).accept(methods, 0);
        return writer.toByteArray();
    }
}
