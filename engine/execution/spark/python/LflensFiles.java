// Lets Node read any file that Hadoop's FileSystem can, with Spark's own settings and credentials. Python on an
// executor can't call Java, so Node asks through two named pipes. url-reader.ts is the other end.
//
// The driver compiles this with Janino, which comes with Spark. Janino knows no lambdas, generics or
// try-with-resources.
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.FileAttribute;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.VersionInfo;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;

public class LflensFiles implements Function {
  private static final ObjectMapper JSON = new ObjectMapper();
  private final SerializableConfiguration configuration;

  public LflensFiles(Configuration configuration) {
    this.configuration = new SerializableConfiguration(configuration);
  }

  /** Runs before each task, and puts the folder of the task's pipes in front of its inputs. */
  public Object call(Object inputs) throws Exception {
    Server server = new Server(Files.createTempDirectory("lflens-", new FileAttribute[0]).toFile());
    TaskContext.get().addTaskCompletionListener(server);
    return server.folder + "\n" + inputs;
  }

  /** Serves the driver's Node. */
  public void serve(String folder) throws Exception {
    new Server(new File(folder));
  }

  /** On a local disk, Hadoop would keep a hidden checksum beside each file. */
  public org.apache.hadoop.fs.FileSystem fileSystemOf(Path path) throws IOException {
    org.apache.hadoop.fs.FileSystem system = path.getFileSystem(configuration.value());
    return system instanceof LocalFileSystem ? ((LocalFileSystem) system).getRaw() : system;
  }

  /** The JSON of a folder's entries. A file is its own only entry, without a name. */
  public String list(String url) throws IOException {
    Path path = new Path(url);
    org.apache.hadoop.fs.FileSystem system = fileSystemOf(path);
    List entries = new ArrayList();
    try {
      for (FileStatus status : system.listStatus(path)) {
        boolean isItself = status.getPath().depth() == path.depth();
        entries.add(entryOf(status, isItself ? "" : status.getPath().getName()));
      }
    } catch (FileNotFoundException missing) {
      // What isn't there has no entries.
    }
    return JSON.writeValueAsString(entries);
  }

  /** Hadoop's version, and then a line for the error and for each of its causes. */
  public String account(Throwable error) {
    String account = VersionInfo.getVersion();
    for (Throwable cause = error; cause != null; cause = cause.getCause())
      account += "\n" + cause.toString().replace('\n', ' ');
    return account;
  }

  static Map entryOf(FileStatus status, String name) {
    Map entry = new HashMap();
    entry.put("name", name);
    entry.put("isFolder", status.isDirectory());
    entry.put("size", status.getLen());
    // An object store may round a file's time differently in a listing.
    String etag = status instanceof EtagSource ? ((EtagSource) status).getEtag() : null;
    entry.put("stamp", status.getLen() + ":" + (etag == null ? "" + status.getModificationTime() : etag.replace("\"", "")));
    return entry;
  }

  byte[] stat(Path path) throws IOException {
    try {
      return JSON.writeValueAsBytes(entryOf(fileSystemOf(path).getFileStatus(path), ""));
    } catch (FileNotFoundException missing) {
      return JSON.writeValueAsBytes(null);
    }
  }

  byte[] read(Path path, long offset, int length) throws IOException {
    FSDataInputStream stream = fileSystemOf(path).open(path);
    try {
      byte[] bytes = new byte[length];
      stream.readFully(offset, bytes);
      return bytes;
    } finally {
      stream.close();
    }
  }

  /** Answers one reader, until that closes its pipes or the task ends. */
  class Server extends Thread implements TaskCompletionListener {
    final File folder;
    final File requests;
    final File replies;

    Server(File folder) throws Exception {
      this.folder = folder;
      requests = new File(folder, "requests");
      replies = new File(folder, "replies");
      String[] command = {"mkfifo", requests.getPath(), replies.getPath()};
      if (new ProcessBuilder(command).start().waitFor() != 0) throw new IOException("mkfifo failed in " + folder);
      setDaemon(true);
      start();
    }

    public void run() {
      DataInputStream in = null;
      DataOutputStream out = null;
      try {
        in = new DataInputStream(new FileInputStream(requests));
        out = new DataOutputStream(new FileOutputStream(replies));
        while (true) answer(in, out);
      } catch (IOException readerHasGone) {
        IOUtils.closeStream(in);
        IOUtils.closeStream(out);
      }
    }

    void answer(DataInputStream in, DataOutputStream out) throws IOException {
      long offset = in.readLong();
      int length = in.readInt();
      byte[] url = new byte[in.readInt()];
      in.readFully(url);
      byte[] reply;
      boolean hasFailed = false;
      try {
        Path path = new Path(new String(url, StandardCharsets.UTF_8));
        reply = length == 0 ? stat(path) : read(path, offset, length);
      } catch (Throwable error) {
        reply = account(error).getBytes(StandardCharsets.UTF_8);
        hasFailed = true;
      }
      out.writeBoolean(hasFailed);
      out.writeInt(reply.length);
      out.write(reply);
    }

    public void onTaskCompletion(TaskContext context) {
      // Opening both ends of a pipe releases the thread, if it still waits for a reader.
      try {
        Closeable[] ends = {new RandomAccessFile(requests, "rw"), new RandomAccessFile(replies, "rw")};
        FileUtil.fullyDelete(folder);
        IOUtils.closeStreams(ends);
      } catch (IOException folderHasGone) {
        // Nothing is left to remove.
      }
    }
  }
}
