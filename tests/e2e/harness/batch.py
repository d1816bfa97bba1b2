"""Stands in for the Batch resources of template.yaml, which the emulator rejects. Usage: batch.py NAMES_AS_JSON

It gives the schedule the template's rights to submit a job and names a queue to it. Then it prints the job
definition's command and environment, with credentials that have the rights of the template's role for the job.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import boto3
from samtranslator.yaml_helper import yaml_parse

RESOURCES = yaml_parse((Path(__file__).parents[3] / "template.yaml").read_text())["Resources"]
ACCOUNT = "us-east-1:000000000000"
NAMES: dict[str, str] = json.loads(sys.argv[1])
NAMES |= {
    "AWS::Region": "us-east-1",
    "Table.Arn": f"arn:aws:dynamodb:{ACCOUNT}:table/{NAMES['Table']}",
    "DataBucket.Arn": f"arn:aws:s3:::{NAMES['DataBucket']}",
    "TrainingQueue": f"arn:aws:batch:{ACCOUNT}:job-queue/training",
    "TrainingJob": f"arn:aws:batch:{ACCOUNT}:job-definition/train:1",
}


def resolved(part: object) -> Any:  # noqa: ANN401
    """A part of the template as it is with the condition Training."""
    match part:
        case {"Ref": name}:
            return NAMES[name]
        case {"Fn::GetAtt": name}:
            return NAMES[name if isinstance(name, str) else ".".join(name)]
        case {"Fn::Sub": text}:
            return re.sub(r"\$\{(.+?)\}", lambda name: NAMES[name[1]], text)
        case {"Fn::If": ["Training", then, _]}:
            return resolved(then)
        case dict():
            return {key: resolved(value) for key, value in part.items()}
        case list():
            return [resolved(item) for item in part]
    return part


def grant(role: str, policy: dict[str, Any]) -> None:
    document = json.dumps(policy["PolicyDocument"])
    boto3.client("iam").put_role_policy(
        RoleName=role, PolicyName=policy["PolicyName"], PolicyDocument=document
    )


def let_the_schedule_submit() -> None:
    policy = resolved(RESOURCES["SubmitTraining"]["Properties"])
    # The emulator does not work out which resources a request to Batch is about, so it checks only actions.
    for statement in policy["PolicyDocument"]["Statement"]:
        statement["Resource"] = "*"
    grant(policy["RoleName"], policy)
    functions = boto3.client("lambda")
    variables = functions.get_function_configuration(FunctionName=NAMES["Rerank"])["Environment"]["Variables"]
    variables |= resolved(RESOURCES["Rerank"]["Properties"]["Environment"]["Variables"])
    functions.update_function_configuration(
        FunctionName=NAMES["Rerank"], Environment={"Variables": variables}
    )


def credentials() -> dict[str, str]:
    iam, role = boto3.client("iam"), resolved(RESOURCES["TrainingJobRole"]["Properties"])
    trust = {"Statement": [{"Effect": "Allow", "Principal": {"AWS": "*"}, "Action": "sts:AssumeRole"}]}
    arn = iam.create_role(RoleName="train", AssumeRolePolicyDocument=json.dumps(trust))["Role"]["Arn"]
    for policy in role["ManagedPolicyArns"]:
        iam.attach_role_policy(RoleName="train", PolicyArn=policy)
    for policy in role["Policies"]:
        grant("train", policy)
    keys = boto3.client("sts").assume_role(RoleArn=arn, RoleSessionName="train")["Credentials"]
    return {
        "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
        "AWS_SESSION_TOKEN": keys["SessionToken"],
    }


let_the_schedule_submit()
container = RESOURCES["TrainingJob"]["Properties"]["ContainerProperties"]
environment = {each["Name"]: each["Value"] for each in resolved(container["Environment"])} | credentials()
print(
    json.dumps(
        {"definition": NAMES["TrainingJob"], "command": container["Command"], "environment": environment}
    )
)
