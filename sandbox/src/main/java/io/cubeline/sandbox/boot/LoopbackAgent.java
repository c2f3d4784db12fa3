package io.cubeline.sandbox.boot;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A Java agent that makes its JVM bind 127.0.0.1, whatever address is asked for. MapReduce's
 * shuffle service and application master bind every interface, and have no setting for it.
 */
public final class LoopbackAgent implements ClassFileTransformer {
  /** Every socket and channel of the JDK binds through this class's methods named bind. */
  private static final String NET = "sun/nio/ch/Net";

  private boolean changed;

  private LoopbackAgent() {}

  public static void premain(@Nullable String options, Instrumentation jvm)
      throws ClassNotFoundException, UnmodifiableClassException {
    Class<?> net = Class.forName(NET.replace('/', '.'), false, null);
    LoopbackAgent agent = new LoopbackAgent();
    jvm.addTransformer(agent, true);
    jvm.retransformClasses(net);
    jvm.removeTransformer(agent);
    if (!agent.changed) {
      throw new IllegalStateException("This JDK cannot be kept to 127.0.0.1. Use JDK 17.");
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      String name,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (!NET.equals(name)) {
      return null;
    }
    ClassReader reader = new ClassReader(original);
    ClassWriter writer = new ClassWriter(reader, 0);
    Binds binds = new Binds(writer);
    reader.accept(binds, 0);
    byte[] result = writer.toByteArray();
    changed = binds.found;
    return result;
  }

  /** Starts the method that all the others call with {@code address = getLoopbackAddress()}. */
  private static final class Binds extends ClassVisitor {
    private static final String BIND =
        "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
    private static final int ADDRESS = 2;

    private boolean found;

    Binds(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
      if (!name.equals("bind") || !descriptor.equals(BIND)) {
        return method;
      }
      found = true;
      return new MethodVisitor(Opcodes.ASM9, method) {
        @Override
        public void visitCode() {
          super.visitCode();
          visitMethodInsn(
              Opcodes.INVOKESTATIC,
              "java/net/InetAddress",
              "getLoopbackAddress",
              "()Ljava/net/InetAddress;",
              false);
          visitVarInsn(Opcodes.ASTORE, ADDRESS);
        }
      };
    }
  }
}
