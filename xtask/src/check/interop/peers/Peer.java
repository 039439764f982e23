import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.KeyGenerator;
import org.bouncycastle.jcajce.SecretKeyWithEncapsulation;
import org.bouncycastle.jcajce.spec.KEMExtractSpec;
import org.bouncycastle.jcajce.spec.KEMGenerateSpec;

/**
 * Bouncy Castle as a peer: see exchange.rs for the commands. Keys are DER. The classes that moved
 * between versions are named by the properties "provider" and "parameters".
 */
public final class Peer {
  private static final String ALGORITHM = "CMCE";
  private static final int SECRET_BITS = 256;

  private final Provider provider =
      (Provider) Class.forName(System.getProperty("provider")).getConstructor().newInstance();

  private Peer() throws ReflectiveOperationException {}

  public static void main(String[] args) throws Exception {
    Peer peer = new Peer();
    switch (args[0]) {
      case "keygen" -> peer.keygen(args[1], Path.of(args[2]), Path.of(args[3]));
      case "encap" -> peer.encap(Path.of(args[2]), Path.of(args[3]), Path.of(args[4]));
      case "decap" -> {
        for (int i = 3; i < args.length; i += 2) {
          peer.decap(Path.of(args[2]), Path.of(args[i]), Path.of(args[i + 1]));
        }
      }
      default -> throw new IllegalArgumentException("unknown command " + args[0]);
    }
  }

  private void keygen(String set, Path publicFile, Path secretFile) throws Exception {
    Object parameters = Class.forName(System.getProperty("parameters")).getField(set).get(null);
    KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM, provider);
    generator.initialize((AlgorithmParameterSpec) parameters, new SecureRandom());
    KeyPair pair = generator.generateKeyPair();
    Files.write(publicFile, pair.getPublic().getEncoded());
    Files.write(secretFile, pair.getPrivate().getEncoded());
  }

  private void encap(Path publicFile, Path ciphertextFile, Path sharedFile) throws Exception {
    PublicKey key = keys().generatePublic(new X509EncodedKeySpec(Files.readAllBytes(publicFile)));
    SecretKeyWithEncapsulation sealed =
        run(new KEMGenerateSpec.Builder(key, "AES", SECRET_BITS).withNoKdf().build());
    Files.write(ciphertextFile, sealed.getEncapsulation());
    Files.write(sharedFile, sealed.getEncoded());
  }

  private void decap(Path secretFile, Path ciphertextFile, Path sharedFile) throws Exception {
    PrivateKey key = keys().generatePrivate(new PKCS8EncodedKeySpec(Files.readAllBytes(secretFile)));
    byte[] ciphertext = Files.readAllBytes(ciphertextFile);
    SecretKeyWithEncapsulation opened =
        run(new KEMExtractSpec.Builder(key, ciphertext, "AES", SECRET_BITS).withNoKdf().build());
    Files.write(sharedFile, opened.getEncoded());
  }

  private KeyFactory keys() throws Exception {
    return KeyFactory.getInstance(ALGORITHM, provider);
  }

  private SecretKeyWithEncapsulation run(AlgorithmParameterSpec operation) throws Exception {
    KeyGenerator generator = KeyGenerator.getInstance(ALGORITHM, provider);
    generator.init(operation, new SecureRandom());
    return (SecretKeyWithEncapsulation) generator.generateKey();
  }
}
