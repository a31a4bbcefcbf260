package org.apache.hudi.dataframe.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("every-pair")
class LinkCheckTest {
    @Test
    void theJarLinksAgainstItsOwnReleases() throws IOException {
        assertThat(LinkCheck.faults()).isEmpty();
    }

    /** The class file is changed, where a release would change what it refers to. */
    @ParameterizedTest
    @ValueSource(strings = {"commitStats", "finalizeWrite", "<init>"})
    void namesACallOrAnOverrideThatLeadsNowhere(String method) throws IOException {
        ClassWriter changed = new ClassWriter(0);
        new ClassReader("org.apache.hudi.dataframe.commit.DataFrameWriteClient")
                .accept(
                        new ClassVisitor(Opcodes.ASM9, changed) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String name, String form, String signature, String[] thrown) {
                                return new MethodVisitor(
                                        api, super.visitMethod(access, name, moved(name, form), signature, thrown)) {
                                    @Override
                                    public void visitMethodInsn(
                                            int opcode,
                                            String owner,
                                            String called,
                                            String calledForm,
                                            boolean ofInterface) {
                                        // The call inside the override stays, so that only the override itself can be
                                        // found.
                                        super.visitMethodInsn(
                                                opcode,
                                                owner,
                                                called,
                                                called.equals("finalizeWrite") ? calledForm : moved(called, calledForm),
                                                ofInterface);
                                    }
                                };
                            }

                            private String moved(String name, String form) {
                                return name.equals(method) ? form.replace(")", "C)") : form;
                            }
                        },
                        0);

        Set<String> faults = new TreeSet<>();
        LinkCheck.check(changed.toByteArray(), faults);
        assertThat(faults)
                .isNotEmpty()
                .allMatch(fault -> fault.contains("." + method + "(") && fault.endsWith("NoSuchMethodException"));
    }
}
