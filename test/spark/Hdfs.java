import java.io.File;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Runs HDFS in a folder and on a port of 127.0.0.1, until its input closes. */
public class Hdfs {
  public static void main(String[] args) throws Exception {
    new MiniDFSCluster.Builder(new HdfsConfiguration(), new File(args[0]))
        .nameNodePort(Integer.parseInt(args[1]))
        .build();
    System.out.println("HDFS is ready");
    System.in.read();
    System.exit(0);
  }
}
