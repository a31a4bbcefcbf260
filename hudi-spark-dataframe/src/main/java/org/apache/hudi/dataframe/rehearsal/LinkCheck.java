package org.apache.hudi.dataframe.rehearsal;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.shim.BoundCall;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;

/** Resolves every call in the jar against the running Spark and Hudi, also those that no trial write would reach. */
final class LinkCheck extends ClassVisitor {
    private static final ClassLoader LOADER = LinkCheck.class.getClassLoader();

    private final Class<?> type;
    private final MethodHandles.Lookup lookup;
    private final Set<String> faults;

    private LinkCheck(Class<?> type, Set<String> faults) throws IllegalAccessException {
        super(Opcodes.ASM9);
        this.type = type;
        this.lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        this.faults = faults;
    }

    /** One line for each class, method or field that is not as the jar expects it. */
    static Set<String> faults() throws IOException {
        Path code = Path.of(URI.create(LinkCheck.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        Set<String> faults = new TreeSet<>();
        try (FileSystem jar = Files.isDirectory(code) ? null : FileSystems.newFileSystem(code);
                Stream<Path> files = Files.walk(jar == null ? code.resolve("org") : jar.getPath("org"))) {
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".class")).toList()) {
                check(Files.readAllBytes(file), faults);
            }
            BoundCall.bindAll();
        } catch (LinkageError e) {
            faults.add(e.toString());
        }
        return faults;
    }

    static void check(byte[] classFile, Set<String> faults) {
        ClassReader reader = new ClassReader(classFile);
        try {
            Class<?> type = load(reader.getClassName());
            reader.accept(new LinkCheck(type, faults), ClassReader.SKIP_DEBUG);
            if (!Modifier.isAbstract(type.getModifiers())) {
                Arrays.stream(type.getMethods())

                        // Scala declares these for a trait's own use.
                        .filter(method -> Modifier.isAbstract(method.getModifiers())
                                && !method.getName().contains("$$super$"))
                        .forEach(method -> faults.add(type.getName() + " lacks " + method));
            }
        } catch (ReflectiveOperationException | LinkageError e) {
            faults.add(reader.getClassName() + " does not load: " + e);
        }
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        // Such a method exists to override another. If that has changed, nothing would ever call ours.
        if ((access & (Opcodes.ACC_PROTECTED | Opcodes.ACC_SYNTHETIC)) == Opcodes.ACC_PROTECTED
                && (Modifier.isFinal(type.getModifiers()) || type.isAnonymousClass())
                && !isBridged(name)) {
            method(Type.getInternalName(type.getSuperclass()), name, descriptor, false);
        }
        return new MethodVisitor(api) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String called, String form, boolean ofInterface) {
                method(owner, called, form, opcode == Opcodes.INVOKESTATIC);
            }

            @Override
            public void visitFieldInsn(int opcode, String owner, String field, String form) {
                resolve(owner + "." + field, () -> {
                    Class<?> value = methodType("()" + form).returnType();
                    return opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC
                            ? lookup.findStaticGetter(load(owner), field, value)
                            : lookup.findGetter(load(owner), field, value);
                });
            }

            @Override
            public void visitTypeInsn(int opcode, String named) {
                resolve(named, () -> load(named));
            }

            @Override
            public void visitInvokeDynamicInsn(String lambda, String form, Handle factory, Object... arguments) {
                for (Object argument : arguments) {
                    if (argument instanceof Handle target && target.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
                        method(
                                target.getOwner(),
                                target.getName(),
                                target.getDesc(),
                                target.getTag() == Opcodes.H_INVOKESTATIC);
                    }
                }
            }
        };
    }

    /** Whether the compiler has added a method of other types, which does the overriding. */
    private boolean isBridged(String name) {
        return Arrays.stream(type.getDeclaredMethods())
                .anyMatch(method -> method.isBridge() && method.getName().equals(name));
    }

    private void method(String owner, String name, String descriptor, boolean isStatic) {
        // A look-up like this one is denied those of Java's methods that ask for their caller.
        if (owner.startsWith("java/")) {
            return;
        }
        resolve(owner + "." + name + descriptor, () -> {
            if (name.equals("<init>")) {
                return load(owner).getDeclaredConstructor(methodType(descriptor).parameterArray());
            }
            return isStatic
                    ? lookup.findStatic(load(owner), name, methodType(descriptor))
                    : lookup.findVirtual(load(owner), name, methodType(descriptor));
        });
    }

    private void resolve(String member, Callable<?> search) {
        try {
            search.call();
        } catch (Exception | LinkageError e) {
            faults.add(member + ": " + e.getClass().getSimpleName());
        }
    }

    private static Class<?> load(String internalName) throws ClassNotFoundException {
        return Class.forName(internalName.replace('/', '.'), false, LOADER);
    }

    private static MethodType methodType(String descriptor) {
        return MethodType.fromMethodDescriptorString(descriptor, LOADER);
    }
}
