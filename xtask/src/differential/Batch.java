import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs KickAssembler for each line of tab-separated arguments, the source first, and answers with its exit status. */
public class Batch {
    public static void main(String[] none) throws Exception {
        PrintStream answers = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] arguments = line.split("\t");
            try {
                // The encoding would outlive the run that set it.
                Path reset = Path.of(arguments[0]).resolveSibling("reset.asm");
                Files.writeString(reset, ".encoding \"screencode_mixed\"\n");
                kickass.KickAssembler.main2(new String[] {reset.toString()});
                answers.println(kickass.KickAssembler.main2(arguments));
            } catch (RuntimeException | StackOverflowError crash) {
                answers.println(1);
            }
        }
    }
}
