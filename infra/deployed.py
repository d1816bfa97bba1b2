"""Finds the parts of a deployed stack, in the account and region that the AWS settings name."""

import boto3

FUNCTIONS = ["Ingest", "Embed", "Retrain", "Query", "Command", "Rerank"]


def parts(stack: str) -> dict[str, str]:
    """The stack's outputs, and the real name of each of its resources."""
    cloudformation = boto3.client("cloudformation")
    resources = cloudformation.describe_stack_resources(StackName=stack)["StackResources"]
    outputs = cloudformation.describe_stacks(StackName=stack)["Stacks"][0]["Outputs"]
    names = {resource["LogicalResourceId"]: resource["PhysicalResourceId"] for resource in resources}
    return names | {output["OutputKey"]: output["OutputValue"] for output in outputs}
