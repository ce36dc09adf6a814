// Finds the pictures in a Parquet file, so that its other columns can be read without their bytes.
import { type FileMetaData, parquetSchema, type SchemaTree } from "hyparquet";
import { isObject } from "../cells.ts";
import { fieldsOf, findColumn, type JsonObject, type ReadOptions } from "../table.ts";

export interface ParquetPictures {
  column: string;
  /** Describes the file as if it had no bytes of pictures. Each `{bytes, path}` keeps its path. */
  withoutBytes: FileMetaData;
  /** For each row group, whether its statistics show that every row has bytes. */
  areFilled: boolean[];
}

/**
 * The pictures are in the column that `fields.image` names. If the file has no such column, they are in the first with
 * Hugging Face's `{bytes, path}`, except in a project of texts. `features` are those that `datasets` has described.
 */
export function findPictures(
  metadata: FileMetaData,
  features: JsonObject,
  options: ReadOptions,
): ParquetPictures | undefined {
  const root = parquetSchema(metadata);
  const names = root.children.map(({ element }) => element.name);
  const images = root.children.filter((column) => {
    const feature = features[column.element.name];
    // Sound and video are stored in the same shape.
    return column.children.length > 0 && bytesOf(column) && (!isObject(feature) || feature._type === "Image");
  });
  const named = options.fields?.image;
  if (named === undefined && findColumn(names, fieldsOf(options).text) >= 0) return undefined;
  const column: SchemaTree | undefined = root.children[findColumn(names, named ?? "")] ?? images[0];
  const own = column && bytesOf(column);
  if (!own) return undefined;

  // The bytes of a second column of pictures, such as masks, would fill the memory too.
  const dropped = new Set([own, ...images.flatMap((each) => bytesOf(each) ?? [])]);
  const paths = new Set([...dropped].map(({ path }) => JSON.stringify(path)));
  const elementsOf = (tree: SchemaTree): FileMetaData["schema"] => {
    const kept = tree.children.filter((child) => !dropped.has(child));
    const element = tree.children.length > 0 ? { ...tree.element, num_children: kept.length } : tree.element;
    return [element, ...kept.flatMap(elementsOf)];
  };
  const row_groups = metadata.row_groups.map((group) => ({
    ...group,
    columns: group.columns.filter(({ meta_data }) => !paths.has(JSON.stringify(meta_data?.path_in_schema))),
  }));
  return {
    column: column.element.name,
    withoutBytes: { ...metadata, schema: elementsOf(root), row_groups },
    areFilled: metadata.row_groups.map(({ columns }) =>
      columns.some(
        ({ meta_data: each }) => `${each?.path_in_schema}` === `${own.path}` && each?.statistics?.null_count === 0n,
      ),
    ),
  };
}

/** The part of a column that holds bytes: the column itself, or `bytes` in a `{bytes, path}`. */
function bytesOf(column: SchemaTree): SchemaTree | undefined {
  const part = (name: string): SchemaTree | undefined => column.children.find(({ element }) => element.name === name);
  const leaf = column.children.length === 0 ? column : part("path") && part("bytes");
  const { type, converted_type, logical_type } = leaf?.element ?? {};
  return type === "BYTE_ARRAY" && !converted_type && !logical_type ? leaf : undefined;
}
