package dev.bqgate.sandbox.storage;

import static org.apache.arrow.vector.compression.CompressionUtil.SIZE_OF_UNCOMPRESSED_LENGTH;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.arrow.compression.Lz4CompressionCodec;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Arrow's LZ4 codec with lz4-java's compressor, since the stock one is too slow for bulk reads. */
final class Lz4FrameCodec extends Lz4CompressionCodec {
  @Override
  protected ArrowBuf doCompress(BufferAllocator allocator, ArrowBuf plain) {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    try (OutputStream out =
        new LZ4FrameOutputStream(frame, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
      plain.getBytes(0, out, Math.toIntExact(plain.writerIndex()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long size = SIZE_OF_UNCOMPRESSED_LENGTH + frame.size();
    ArrowBuf compressed = allocator.buffer(size);
    compressed.setBytes(SIZE_OF_UNCOMPRESSED_LENGTH, frame.toByteArray());
    return compressed.writerIndex(size);
  }
}
