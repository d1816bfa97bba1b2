"""Puts a stack's records back as they are in a table that DynamoDB has restored from a backup."""

import argparse
import json
import time
from typing import Any

import boto3
import deployed
from botocore.config import Config

# What is derived is built again: a backup's pointers name objects that have since been removed.
DERIVED_PARTITIONS = {"rankings", "results"}
DERIVED_FOLDERS = ["rankings/", "snapshots/", "exports/"]

Records = dict[tuple[str, str], dict[str, Any]]


def records(name: str) -> Records:
    pages = boto3.resource("dynamodb").meta.client.get_paginator("scan")
    items = (item for page in pages.paginate(TableName=name, ConsistentRead=True) for item in page["Items"])
    return {(item["pk"], item["sk"]): item for item in items}


def put_back(stack: dict[str, str], backup: Records) -> None:
    live = records(stack["Table"])
    if any(key[0] == "erasures" and key not in backup for key in live):
        raise SystemExit("This backup would bring back someone who was erased. Restore to a later time.")
    wanted = {key: item for key, item in backup.items() if key[0] not in DERIVED_PARTITIONS}
    with boto3.resource("dynamodb").Table(stack["Table"]).batch_writer() as table:
        for partition, sort in live.keys() - wanted.keys():
            table.delete_item(Key={"pk": partition, "sk": sort})
        for key, item in wanted.items():
            if live.get(key) != item:
                table.put_item(Item=item)
    for folder in DERIVED_FOLDERS:
        boto3.resource("s3").Bucket(stack["DataBucket"]).objects.filter(Prefix=folder).delete()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stack")
    parser.add_argument("table", help="the restored table, which is only read")
    parser.add_argument("--drain", type=int, default=900, help="seconds for running functions to end")
    arguments = parser.parse_args()
    stack, backup = deployed.parts(arguments.stack), records(arguments.table)
    if not backup:
        raise SystemExit(f"The table {arguments.table} is empty.")
    functions = [stack[function] for function in deployed.FUNCTIONS]
    aws_lambda = boto3.client("lambda", config=Config(read_timeout=910))

    print(f"Stopping the functions, and waiting {arguments.drain} s for those that are running.")
    try:
        for function in functions:
            aws_lambda.put_function_concurrency(FunctionName=function, ReservedConcurrentExecutions=0)
        time.sleep(arguments.drain)
        put_back(stack, backup)
        for function in functions:
            # Revisions are about to be used again. A change of settings ends the processes that remember them.
            settings = aws_lambda.get_function_configuration(FunctionName=function)["Environment"][
                "Variables"
            ]
            settings["RESTORED_AT"] = str(time.time())
            aws_lambda.update_function_configuration(
                FunctionName=function, Environment={"Variables": settings}
            )
            aws_lambda.get_waiter("function_updated_v2").wait(FunctionName=function)
    finally:
        for function in functions:
            aws_lambda.delete_function_concurrency(FunctionName=function)

    answer = aws_lambda.invoke(FunctionName=stack["Rerank"], Payload=b"{}")
    summary = json.load(answer["Payload"])
    if "FunctionError" in answer:
        raise SystemExit(f"The records are back, but ranking them failed: {summary}")
    print(f"The records are back, and ranked again: {summary}")


if __name__ == "__main__":
    main()
